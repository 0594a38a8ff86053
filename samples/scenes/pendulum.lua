-- Joints and forces.
local g = 9.81

-- The time at which the bob next passes the bottom toward +x, found between steps.
local function next_crossing(s, bob)
  s:wait_until(function() return s:state(bob).pos.x < 0 end)
  s:wait_until(function() return s:state(bob).pos.x >= 0 end)
  return s.time - s:state(bob).pos.x / s:state(bob).vel.x
end

describe("on a joint,", function()
  scene("a pendulum swings in 2 pi sqrt(I / m g L) (1 + angle^2 / 16)", {
    kind = { "hinge", "ball" },
  }, function(s, case)
    local length, radius, angle, swings = 1, 0.1, math.rad(5), 4
    local bob = s:sphere {
      radius = radius,
      pos = { length * math.sin(angle), -length * math.cos(angle), 0 },
    }
    local axis = case.kind == "hinge" and { 0, 0, 1 } or nil
    s:joint(case.kind, bob, { anchor = { 0, 0, 0 }, axis = axis })

    local first = next_crossing(s, bob)
    for _ = 2, swings do next_crossing(s, bob) end
    local last = next_crossing(s, bob)
    local inertia = 2 / 5 * radius ^ 2 + length ^ 2
    local period = 2 * math.pi * math.sqrt(inertia / (g * length)) * (1 + angle ^ 2 / 16)
    assert.near(period, (last - first) / swings, 0.0005 * period)
  end)

  scene("a block runs down a rail at g sin(angle)", function(s)
    local angle = math.rad(30)
    local block = s:box { size = { 0.2, 0.2, 0.2 } }
    local down = { math.cos(angle), -math.sin(angle), 0 }
    s:joint("slider", block, { axis = down })
    s:run(1)
    assert.within_degrees(down, s:state(block).vel)
    assert.near(g * math.sin(angle), s:state(block).vel:length(), 1e-4)
  end)

  scene("a torque turns a wheel at torque / I", function(s)
    local mass, radius, torque = 4, 0.5, 2
    local wheel = s:cylinder { radius = radius, height = 0.1, mass = mass }
    s:joint("hinge", wheel, { anchor = { 0, 0, 0 }, axis = { 0, 1, 0 } })
    s:torque(wheel, { 0, torque, 0 }, { seconds = 1 })
    s:run(2)
    assert.near({ 0, torque / (mass * radius ^ 2 / 2), 0 }, s:state(wheel).spin, 1e-4)
  end)
end)
