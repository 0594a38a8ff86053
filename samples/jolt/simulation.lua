-- Drops a ball on a floor, and prints its height four times a second.
local jolt = require "jolt"
local new_world = require "world"

local world = new_world()
local bodies = world.system:GetBodyInterface()

---@param shape any
---@param height number
---@param motion string
---@return any
local function add(shape, height, motion)
  local settings =
    jolt.BodyCreationSettings(shape, { 0, height, 0 }, jolt.Quat.sIdentity(), motion, 0)
  settings.mRestitution = 0.5
  return bodies:CreateAndAddBody(settings, "Activate")
end

add(jolt.BoxShape(jolt.Vec3(100, 1, 100)), -1, "Static")
local ball = add(jolt.SphereShape(0.5), 2, "Dynamic")

for step = 1, 180 do
  world.system:Update(1 / 60, 1, world.allocator, world.jobs)
  if step % 15 == 0 then print(("%.9g"):format(bodies:GetPosition(ball):GetY())) end
end
print(bodies:IsActive(ball) and "awake" or "asleep")
