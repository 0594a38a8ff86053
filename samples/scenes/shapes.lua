-- Compounds, heightfields and sensors.
describe("a compound", function()
  scene("stands on its legs", function(s)
    s:ground {}
    local parts = { { shape = "box", size = { 2, 0.1, 1 }, pos = { 0, 0.75, 0 } } }
    for _, corner in ipairs { { -1, -1 }, { -1, 1 }, { 1, -1 }, { 1, 1 } } do
      local pos = { 0.9 * corner[1], 0.35, 0.4 * corner[2] }
      table.insert(parts, { shape = "capsule", radius = 0.05, height = 0.7, pos = pos })
    end
    local desk = s:compound { parts = parts, pos = { 0, 0.05, 0 } }
    s:run(2)
    assert.near(0, s:state(desk).pos.y)
    assert.at_rest(desk)
  end)

  scene("turns about its centre of mass, as a blow at one end says", function(s)
    s:gravity { 0, 0, 0 }
    local radius, mass = 0.25, 2
    local dumbbell = s:compound { mass = mass, parts = {
      { shape = "sphere", radius = radius },
      { shape = "sphere", radius = radius, pos = { 1.2, 1.6, 0 } },
    } }
    s:impulse(dumbbell, { 0.8, -0.6, 0 }, { at = { 0, 0, 0 } })
    local spin = 1 / (mass * (2 / 5 * radius ^ 2 + 1))
    assert.near({ 0, 0, spin }, s:state(dumbbell).spin)
    s:run(1)
    local state = s:state(dumbbell)
    assert.near({ 0.6 + 0.4, 0.8 - 0.3, 0 }, state.pos + state.rot * { 0.6, 0.8, 0 })
  end)
end)

scene("a ray finds the height of a heightfield", function(s)
  local land = s:heightfield { heights = { { 0, 1, 2 }, { 0, 1, 3 } }, spacing = 2 }
  -- The last cell is cut from (2, 2, -1) to (0, 1, 1).
  for _, point in ipairs { { -1.5, 0.25, 0.2 }, { 0.5, 1.25, -0.5 }, { 1.5, 2.25, 0.5 } } do
    local hit = s:raycast({ point[1], 5, point[3] }, { 0, -1, 0 }, { reach = 10 })
    assert.equal(land, hit.body)
    assert.near(point, hit.point)
  end
end)

scene("a ball falls through a sensor, which notices it", function(s)
  local zone = s:box { size = { 2, 1, 2 }, pos = { 0, -2, 0 }, mode = "static", sensor = true }
  local ball = s:sphere { radius = 0.1 }
  local events = s:on_contact(ball, zone)
  s:run(1)
  assert.near(-9.81, s:state(ball).vel.y)
  assert.near(math.sqrt(2 * 1.4 / 9.81), events[1].time, 3 * s.dt)
  assert.near(math.sqrt(2 * 2.6 / 9.81), events[2].time, 3 * s.dt)
  assert.is_nil(s:raycast({ 0.5, 0, 0 }, { 0, -1, 0 }))
end)
