-- Sticking, sliding and rolling.
local vector = require "albedo.scene.vector"

local g, mu = 9.81, 0.5

-- A slope through the origin that falls toward -x. Returns its rotation.
local function slope(s, angle)
  local tilt = vector.turn({ 0, 0, 1 }, angle)
  s:ground { rot = tilt, friction = mu }
  return tilt
end

local function speed_of(s, body) return s:state(body).vel:length() end

local function crate_on_slope(s, angle)
  local tilt = slope(s, angle)
  local above = tilt * vector.new(0, 0.1, 0)
  return s:box { size = { 1, 0.2, 1 }, pos = above, rot = tilt, friction = mu }
end

describe("with friction,", function()
  scene("a crate holds 0.1 degrees below atan(mu)", function(s)
    local crate = crate_on_slope(s, math.atan(mu) - math.rad(0.1))
    s:run(2)
    assert.near(0, speed_of(s, crate), 1e-4)
  end)

  scene("a crate slips 0.1 degrees above atan(mu)", function(s)
    local angle = math.atan(mu) + math.rad(0.1)
    local crate = crate_on_slope(s, angle)
    s:run(2)
    local speed = g * (math.sin(angle) - mu * math.cos(angle)) * s.time
    assert.near(speed, speed_of(s, crate), 0.05 * speed)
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
      assert.near(distance, direction:dot(crate.pos), 0.006 * distance)
    end)
  end

  scene("a ball rolls downhill at 5/7 g sin(angle)", function(s)
    local angle, radius = math.rad(30), 0.5
    local above = slope(s, angle) * vector.new(0, radius, 0)
    local ball = s:sphere { radius = radius, pos = above, friction = mu }

    s:run(0.5) -- it settles onto the slope
    local before = speed_of(s, ball)
    s:run(1)
    assert.near(5 / 7 * g * math.sin(angle), speed_of(s, ball) - before, 1e-6)
  end)
end)
