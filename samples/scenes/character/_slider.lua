-- A character that moves by sweeps: it goes as far as it can, and slides along what it meets.
local vector = require "albedo.scene.vector"

local RADIUS, HEIGHT, GRAVITY = 0.3, 1.6, 9.81
local STEEPEST = math.rad(45) -- anything steeper is a wall
local SKIN = 0.01 -- it keeps this far from surfaces, so that a sweep never starts inside one

local Slider = {}
Slider.__index = Slider

-- Returns the hit, and the part of the motion that is left.
function Slider:advance(motion)
  local hit = self.s:sweep(self.body, motion)
  self.pos = self.pos + motion * (hit and hit.fraction or 1)
  if hit then self.pos = self.pos + hit.normal * SKIN end
  self.s:place(self.body, self.pos)
  return hit, hit and motion * (1 - hit.fraction)
end

function Slider:slide(motion)
  for _ = 1, 4 do
    local hit, left = self:advance(motion)
    if not hit then return end
    local normal = hit.normal
    if normal.y < math.cos(STEEPEST) then
      normal = vector.new(normal.x, 0, normal.z):normalized()
    end
    motion = left - normal * left:dot(normal)
  end
end

-- It falls straight down, so that it does not creep down a slope.
function Slider:fall()
  local s = self.s
  self.speed = self.speed + GRAVITY * s.dt
  local drop = self.speed * s.dt
  local hit = s:sweep(self.body, { 0, -drop - 2 * SKIN, 0 })
  if hit then drop, self.speed = hit.fraction * (drop + 2 * SKIN) - SKIN, 0 end
  self.pos, self.floor = self.pos - { 0, drop, 0 }, hit and hit.body
  s:place(self.body, self.pos)
end

function Slider:walk(velocity, seconds)
  self.s:run(seconds, function()
    self:slide(vector.copy(velocity) * self.s.dt)
    self:fall()
  end)
end

-- A character whose feet start at `feet`.
return function(s, feet)
  local pos = vector.copy(feet) + { 0, HEIGHT / 2 + SKIN, 0 }
  local body =
    s:capsule { name = "me", radius = RADIUS, height = HEIGHT, pos = pos, mode = "kinematic" }
  local me = { s = s, body = body, pos = pos, speed = 0, radius = RADIUS, skin = SKIN }
  return setmetatable(me, Slider)
end
