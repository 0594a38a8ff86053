-- The adapter for collider.h, which answers collision queries and does not simulate.
local collider = require "collider"

local engine = { name = "collider", shapes = { "sphere", "capsule" } }

---@param options table
---@return any body
function engine.add(_, _, options)
  local half_length = options.height and options.height / 2 - options.radius or 0
  return collider.Body {
    pos = options.pos, rot = options.rot, radius = options.radius, half_length = half_length,
  }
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

return engine
