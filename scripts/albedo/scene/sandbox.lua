-- The engine adapter for the sandbox: the only part of the scene library that knows of it.
local albedo = require "albedo"
local sandbox = require "sandbox"

local engine = {}

---@param names string[] gains the names of the fields that a script may write
---@param T any a reflected struct
---@return string[]
local function add_writable_fields(names, T)
  for _, field in ipairs(albedo.fields(T)) do
    if not field.readonly and field.name ~= "shape" then table.insert(names, field.name) end
  end
  return names
end

local BODY_OPTIONS = add_writable_fields({}, sandbox.Body)

-- A kind of shape has the name of its member in the Shape union.
---@type table<string, string[]>
local SHAPE_OPTIONS = setmetatable({}, {
  __index = function(cache, shape)
    cache[shape] = add_writable_fields({}, albedo.typeof(sandbox.Shape { kind = shape }[shape]))
    return cache[shape]
  end,
})

---@param world any
local function raise_if_failed(world)
  if world.error ~= "" then error(world.error) end
end

---@param target any
---@param names string[]
---@param options table
local function assign(target, names, options)
  for _, name in ipairs(names) do
    if options[name] ~= nil then target[name] = options[name] end
  end
end

function engine.new_world() return sandbox.world_new() or error "out of memory" end

function engine.free_world(world)
  if albedo.valid(world) then world:free() end
end

function engine.options(shape)
  local names = table.move(BODY_OPTIONS, 1, #BODY_OPTIONS, 1, {})
  local own = shape and SHAPE_OPTIONS[shape] or {}
  return table.move(own, 1, #own, #names + 1, names)
end

function engine.add(world, shape, options)
  local description = sandbox.Body { shape = { kind = shape } }
  assign(description.shape[shape], SHAPE_OPTIONS[shape], options)
  assign(description, BODY_OPTIONS, options)
  local body = world:add(description)
  raise_if_failed(world)
  return body
end

function engine.has(world, value)
  return type(value) == "userdata"
    and albedo.valid(value)
    and albedo.typeof(value) == sandbox.Body
    and world:find(value.id) == value
end

function engine.step(world, dt)
  if not world:step(dt) then raise_if_failed(world) end
end

function engine.place(_, body, pos, rot)
  body.mode = "kinematic"
  if pos ~= nil then body.pos = pos end
  if rot ~= nil then body.rot = rot end
end

function engine.drive(_, body, pos, rot, dt)
  local target = sandbox.Body { pos = pos, rot = rot } -- a bad value is then reported by field
  if pos ~= nil then body.vel = (target.pos - body.pos) / dt end
  if rot ~= nil then
    local angle, axis = (target.rot * body.rot:conjugate()):to_axis_angle()
    body.spin = axis * (angle / dt)
  end
end

function engine.contact(world, a, b)
  local touching, contact = world:contact(a, b)
  raise_if_failed(world)
  return touching and contact or nil
end

return engine --[[@as albedo.Engine]]
