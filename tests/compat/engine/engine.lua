-- An adapter in plain Lua: spheres that move in straight lines.
local vector = require "albedo.scene.vector"

local engine = { name = "marbles", shapes = { "sphere" }, options = { "vel" } }

function engine.new_world() return {} end

function engine.add(world, _, options)
  local body = { pos = options.pos, rot = options.rot, radius = options.radius }
  body.vel = vector.copy(options.vel or { 0, 0, 0 })
  table.insert(world, body)
  return body
end

function engine.place(_, body, pos, rot)
  body.pos, body.rot = pos or body.pos, rot or body.rot
end

function engine.step(world, dt)
  for _, body in ipairs(world) do body.pos = vector.copy(body.pos) + body.vel * dt end
end

function engine.contact(_, a, b)
  local apart = vector.copy(a.pos) - vector.copy(b.pos)
  local depth = a.radius + b.radius - apart:length()
  return depth > 0 and { point = a.pos, normal = apart:normalized(), depth = depth } or nil
end

return engine
