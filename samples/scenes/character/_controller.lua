-- A small kinematic character controller. It needs only collision queries of the engine.
local vector = require "albedo.scene.vector"

local RADIUS, HEIGHT = 0.3, 1.6
local STEEPEST = math.rad(45) -- anything steeper is a wall
local GRAVITY, SKIN = 9.81, 1e-9

local Controller = {}
Controller.__index = Controller

-- Pushes the capsule out of one obstacle: straight up from a floor, so that it does not creep
-- downhill, and sideways from a wall, so that it does not climb.
function Controller:resolve(obstacle)
  local contact = self.s:contact(self.body, obstacle)
  if not contact or contact.depth < SKIN then return false end
  local normal = contact.normal
  local is_floor = normal.y >= math.cos(STEEPEST)
  local way = is_floor and vector.new(0, 1, 0) or vector.new(normal.x, 0, normal.z):normalized()
  self.pos = self.pos + way * (contact.depth / way:dot(normal))
  self.s:place(self.body, self.pos)
  if is_floor then self.floor, self.fall = normal, 0 end
  return true
end

function Controller:move(velocity)
  local dt = self.s.dt
  self.fall, self.floor = self.fall + GRAVITY * dt, nil
  self.pos = self.pos + vector.new(velocity[1], -self.fall, velocity[3]) * dt
  self.s:place(self.body, self.pos)
  for _ = 1, 8 do
    local moved = false
    for _, obstacle in ipairs(self.obstacles) do moved = self:resolve(obstacle) or moved end
    if not moved then break end
  end
end

function Controller:walk(velocity, seconds)
  self.s:run(seconds, function() self:move(velocity) end)
end

function Controller:feet() return self.pos.y - HEIGHT / 2 end

-- A character whose feet start at `x` on the x axis.
return function(s, x, obstacles)
  local pos = vector.new(x, HEIGHT / 2, 0)
  local body =
    s:capsule { name = "me", radius = RADIUS, height = HEIGHT, pos = pos, mode = "kinematic" }
  local me = { s = s, body = body, pos = pos, obstacles = obstacles, fall = 0, radius = RADIUS }
  setmetatable(me, Controller)
  s:plot("feet", function() return me:feet() end)
  return me
end
