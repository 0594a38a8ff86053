-- Restitution.
describe("on impact,", function()
  scene("a ball bounces back to e^2 of its height", function(s)
    local e, height, radius = 0.8, 2, 0.1
    s:ground { restitution = e }
    local ball = s:sphere { radius = radius, pos = { 0, height + radius, 0 }, restitution = e }

    s:wait_until(function() return s:state(ball).vel.y > 0 end)
    s:wait_until(function() return s:state(ball).vel.y <= 0 end)
    local peak = e ^ 2 * height
    assert.near(peak, s:state(ball).pos.y - radius, 0.01 * peak)
  end)

  scene("equal elastic balls swap velocities", function(s)
    s:gravity { 0, 0, 0 }
    local left = s:sphere { radius = 0.5, pos = { -2, 0, 0 }, vel = { 2, 0, 0 }, restitution = 1 }
    local right = s:sphere { radius = 0.5, pos = { 2, 0, 0 }, vel = { -1, 0, 0 }, restitution = 1 }

    s:run(2)
    assert.near(-1, s:state(left).vel.x, 1e-4)
    assert.near(2, s:state(right).vel.x, 1e-4)
  end)
end)
