-- The adapter for collider.h, which answers collision queries and does not simulate.
local collider = require "collider"

local engine = { name = "collider", precision = "single", shapes = { "sphere", "capsule" } }

---@param bodies any[] the world, which starts as an empty table
---@param options table
---@return any body
function engine.add(bodies, _, options)
  local half_length = options.height and options.height / 2 - options.radius or 0
  bodies[#bodies + 1] = collider.Body {
    pos = options.pos, rot = options.rot, radius = options.radius, half_length = half_length,
  }
  return bodies[#bodies]
end

---@param body any
---@param pos albedo.XYZ?
---@param rot albedo.XYZW?
function engine.place(_, body, pos, rot)
  body.pos, body.rot = pos or body.pos, rot or body.rot
end

---@param a any
---@param b any
---@return albedo.Contact?
function engine.contact(_, a, b)
  local touching, hit = collider.collide(a, b)
  return touching and hit or nil
end

---@param bodies any[]
---@param body any
---@param motion albedo.XYZ
---@return albedo.SweepHit?
function engine.sweep(bodies, body, motion)
  local first
  for _, other in ipairs(bodies) do
    local fraction, hit = collider.sweep(body, motion, other)
    if other ~= body and fraction <= (first and first.fraction or 1) then
      first = { body = other, fraction = fraction, point = hit.point, normal = hit.normal }
    end
  end
  return first
end

return engine
