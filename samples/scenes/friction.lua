-- Sticking, sliding and rolling.
local vector = require "albedo.scene.vector"

local g, mu = 9.81, 0.5

-- A slope through the origin that falls toward -x. Returns its rotation.
local function slope(s, angle)
  local tilt = vector.turn({ 0, 0, 1 }, angle)
  local below = tilt * vector.new(0, -0.5, 0)
  s:box { size = { 20, 1, 20 }, pos = below, rot = tilt, friction = mu, mode = "static" }
  return tilt
end

local function margin(s) return math.rad(math.max(0.1, s.precision.degrees)) end

local function speed_of(s, body) return s:state(body).vel:length() end

local function crate_on_slope(s, angle)
  local tilt = slope(s, angle)
  local above = tilt * vector.new(0, 0.1, 0)
  return s:box { size = { 1, 0.2, 1 }, pos = above, rot = tilt, friction = mu }
end

describe("with friction,", function()
  scene("a crate holds just below atan(mu)", function(s)
    local crate = crate_on_slope(s, math.atan(mu) - margin(s))
    s:run(2)
    assert.near(0, speed_of(s, crate), 1e-4)
  end)

  scene("a crate slips just above atan(mu)", function(s)
    local angle = math.atan(mu) + margin(s)
    local crate = crate_on_slope(s, angle)
    s:run(0.5) -- it settles onto the slope
    local before = speed_of(s, crate)
    s:run(2)
    local gain = 2 * g * (math.sin(angle) - mu * math.cos(angle))
    assert.near(gain, speed_of(s, crate) - before, 0.05 * gain)
  end)

  for _, heading in ipairs { 0, 45 } do
    scene(("a crate slides v^2 / (2 mu g), heading %d degrees"):format(heading), function(s)
      local speed = 5
      local direction = vector.new(math.cos(math.rad(heading)), 0, math.sin(math.rad(heading)))
      s:ground { friction = mu }
      local crate =
        s:box { size = { 1, 0.2, 1 }, pos = { 0, 0.1, 0 }, vel = speed * direction, friction = mu }

      s:wait_until(function() return speed_of(s, crate) < 1e-3 end)
      local distance = speed ^ 2 / (2 * mu * g)
      assert.near(distance, direction:dot(s:state(crate).pos), 0.006 * distance)
    end)
  end

  scene("a ball rolls downhill at 5/7 g sin(angle)", function(s)
    local angle, radius = math.rad(30), 0.5
    local above = slope(s, angle) * vector.new(0, radius, 0)
    local ball = s:sphere { radius = radius, pos = above, friction = mu }

    s:run(0.5) -- it settles onto the slope
    local before = speed_of(s, ball)
    s:run(1)
    assert.near(5 / 7 * g * math.sin(angle), speed_of(s, ball) - before)
  end)
end)
