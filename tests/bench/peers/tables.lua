-- No binding at all, for scale: the model in plain Lua.
local m = {}

local methods = {}
local body_metatable = { __index = methods }

function methods:push(impulse) self.vel.y = self.vel.y + impulse end

function m.Vec3() return { x = 0.0, y = 0.0, z = 0.0 } end

function m.Body()
  return setmetatable({
    pos = m.Vec3(), vel = m.Vec3(), id = 0, flags = 0,
    friction = 0.0, restitution = 0.0, drag = 0.0, mass = 0.0,
  }, body_metatable)
end

function m.add(a, b) return a + b end

function m.vec3_add(a, b) return { x = a.x + b.x, y = a.y + b.y, z = a.z + b.z } end

return m
