-- Uses each method, option and assertion of a scene.
local vector = require "albedo.scene.vector"
local UP = { 0, 1, 0 }

scene("shapes", function(s)
  s:gravity { 0, 0, 0 }
  local shapes = {
    s:sphere { radius = 1 },
    s:box { size = { 2, 2, 2 }, rot = { axis = UP, degrees = 30 } },
    s:capsule { radius = 0.5, height = 2, upright = true },
    s:cylinder { radius = 0.5, height = 2, mode = "kinematic" },
    s:hull { points = { { 0, 1, 0 }, { 1, -1, 0 }, { -1, -1, 1 }, { -1, -1, -1 } } },
    s:hull { file = "corner.obj", pos = { 0, 0, 0 } },
    s:mesh { file = "corner.obj" },
    s:mesh { vertices = { { -1, 1, -1 }, { 0, 1, 1 }, { 1, 1, -1 } }, triangles = { { 1, 2, 3 } } },
    s:plane { normal = UP, offset = 1 },
  }
  for i, body in ipairs(shapes) do
    local hit = s:raycast({ 1e-4, 5, 1e-4 }, { y = -1 }, { reach = 10 })
    assert.near(4, hit.distance, 1e-2, "shape " .. i)
    s:remove(body)
  end
  assert.is_nil(s:raycast({ 0, 5, 0 }, { y = -1 }))
end)

scene("contacts", function(s)
  local ground = s:ground { friction = 1 }
  local ball = s:sphere { radius = 0.5, pos = { 0, 0.4, 0 }, restitution = 0, mass = 2 }
  for _, contact in ipairs { s:contact(ball, ground), s:reference(ball, ground) } do
    assert.near(0.1, contact.depth, 1e-9)
    assert.within_degrees(UP, contact.normal, 0.01)
    assert.is_true(contact.a == ball and contact.b == ground)
  end
  assert.touching(ball, ground, { depth = 0.1, normal = UP, within = 1e-6, degrees = 0.1 })
  assert.exact_contact(ball, ground, { within = 1e-6, degrees = 0.01 })
  assert.equal(ground, s:raycast({ 0, 5, 0 }, { y = -1 }, { ignore = ball }).body)

  s:place(ball, { 0, 0.6, 0 })
  assert.is_not.touching(ball, ground)
  local events = s:on_contact(ball, ground)
  assert.eventually(function() return #events > 0 end, 1)
  assert.equal("begin", events[1].phase)
  assert.near(0.145, events[1].time, 0.01)
  s:run(0.5)
  assert.at_rest(ball, { seconds = 0.1, within = 1e-2 })
  assert.equal(ground, s:contacts(ball)[1].b)
end)

scene("forces", function(s)
  s:gravity { 0, 0, 0 }
  local ball = s:sphere { radius = 1, mass = 2, damping = 0, spin_damping = 0 }
  s:force(ball, function() return { 4, 0, 0 } end, { seconds = 0.5 })
  s:torque(ball, { 0, 0.8, 0 }, { seconds = 0.5 })
  s:run(0.5)
  s:impulse(ball, { 0, 0, 2 }, { at = ball.pos })
  local state = s:state(ball)
  assert.near({ 1, 0, 1 }, state.vel, 1e-6)
  assert.near({ 0, 0.5, 0 }, state.spin, 1e-6)
  assert.equal("dynamic", state.mode)
  assert.near(1 / 240, s.dt, 1e-12)
  assert.is_not_nil(s.world)
end)

scene("joints", { kind = { "ball", "hinge", "slider" } }, function(s, case)
  local ball = s:sphere { radius = 0.1, pos = { 0, -1, 0 } }
  local options = {
    ball = { anchor = { 0, 0, 0 }, collide = true },
    hinge = { anchor = { 0, 0, 0 }, axis = { z = 1 }, low = -1, high = 1 },
    slider = { axis = { x = 1 } },
  }
  local joint = s:joint(case.kind, ball, nil, options[case.kind])
  assert.always(function() assert.near(-1, ball.pos.y, 1e-3) end, 0.1)
  s:remove(joint)
  s:wait_until(function() return ball.pos.y < -1.1 end, 1)
end)

scene("vectors and random values", function(s)
  local turned = vector.turn(UP, math.pi / 2) * vector.new(2, 0, 0)
  assert.near({ 0, 0, -2 }, turned, 1e-12)
  assert.near({ 2, 0, 0 }, turned:cross(vector.copy(UP)), 1e-12)
  assert.near(2, turned:dot(turned) / turned:length(), 1e-12)
  assert.near(vector.rotation(0, 0, 0, 1), vector.turn(UP, 0), 1e-12)

  local random = s:random(7)
  assert.equal(38.982974839127152, random:number(0, 100))
  assert.near({ -1.932846821887, 1.603042722428, 0.3317211721123 }, random:point(2), 1e-12)
  assert.near(1, vector.copy(random:direction()):length(), 1e-12)
  s:place(s:sphere { radius = 1 }, s:random():pose(1))
end)
