-- Bodies in the air, against the formulas for constant gravity.
local g = 9.81

describe("in flight,", function()
  scene("a ball falls g t^2 / 2", function(s)
    local ball = s:sphere { radius = 0.1 }
    s:run(1)
    local drop = g * s.time ^ 2 / 2
    assert.near(drop, -s:state(ball).pos.y, 0.005 * drop)
  end)

  scene("a throw carries v^2 sin(2 angle) / g", function(s)
    local speed, angle = 10, math.rad(45)
    local ball = s:sphere {
      radius = 0.1,
      vel = { speed * math.cos(angle), speed * math.sin(angle), 0 },
    }
    s:wait_until(function() return s:state(ball).pos.y < 0 end)

    -- It crossed y = 0 during the last step, so go back along its velocity.
    local last = s:state(ball)
    local landing = last.pos.x - last.vel.x * (last.pos.y / last.vel.y)
    local range = speed ^ 2 * math.sin(2 * angle) / g
    assert.near(range, landing, 0.005 * range)
  end)
end)
