-- These ask the scene for each body's state, so they run on any engine.
local g = 9.81

scene("a ball falls g t^2 / 2", function(s)
  local ball = s:sphere { radius = 0.5 }
  s:run(1)
  assert.near(-g / 2, s:state(ball).pos.y, 0.025)
end)

scene("a capsule rests upright on a raised floor", function(s)
  s:ground { pos = { 0, 1, 0 } }
  local capsule = s:capsule { radius = 0.25, height = 2, pos = { 0, 2.1, 0 } }
  s:run(1)
  assert.near(2, s:state(capsule).pos.y, 1e-3)
end)

scene("a crate slides v^2 / (2 mu g)", function(s)
  s:ground { friction = 0.5 }
  local crate = s:box { size = { 1, 0.2, 1 }, pos = { 0, 0.1, 0 }, vel = { 5, 0, 0 } }
  s:run(2)
  assert.near(25 / g, s:state(crate).pos.x, 0.05)
end)

scene("a pendulum keeps its length", function(s)
  local bob = s:sphere { radius = 0.1, pos = { 1, 0, 0 } }
  s:joint("hinge", bob, { anchor = { 0, 0, 0 }, axis = { 0, 0, 1 } })
  s:run(0.5)
  assert.near(1, s:state(bob).pos:length(), 2e-3)
  assert.is_true(s:state(bob).pos.y < -0.5)
end)

scene("a sphere meets a box's edge exactly", function(s)
  local box = s:box { size = { 1, 1, 1 }, rot = { axis = { 0, 0, 1 }, degrees = 30 } }
  assert.exact_contact(s:sphere { radius = 0.5, pos = { 0.2, 1.1, 0 } }, box)
end)
