-- A character at steps. Its round foot rides over an edge that it meets at under 45 degrees,
-- so the highest step is radius (1 - cos 45), or 8.8 cm.
local character = require "_controller"

local function step(s, x, height)
  return s:box { size = { 4, height, 4 }, pos = { x + 2, height / 2, 0 }, mode = "static" }
end

describe("at a step, a character", function()
  scene("gets onto a kerb", { height = { 0.03, 0.08 } }, function(s, case)
    local me = character(s, -1, { s:ground {}, step(s, 0, case.height) })
    me:walk({ 1, 0, 0 }, 2)
    assert.near({ 1, 0.8 + case.height, 0 }, me.pos)
  end)

  scene("stops where its foot meets the edge", { height = { 0.1, 0.2, 0.5 } }, function(s, case)
    local me = character(s, -1, { s:ground {}, step(s, 0, case.height) })
    me:walk({ 1, 0, 0 }, 2)
    local below_centre = math.max(me.radius - case.height, 0)
    assert.near({ -math.sqrt(me.radius ^ 2 - below_centre ^ 2), 0.8, 0 }, me.pos, 1e-4)
  end)

  scene("slides along a wall that it meets at an angle", function(s)
    local me = character(s, -0.5, { s:ground {}, step(s, 0, 2) })
    me:walk({ 1, 0, 1 }, 1)
    assert.near({ -me.radius, 0.8, 1 }, me.pos)
  end)

  scene("finds each tread of a staircase with a ray", function(s)
    local stairs = s:mesh { file = "stairs.obj" }
    for tread = 1, 3 do
      local hit = s:raycast({ 0.3 * tread - 0.1, 2, 0.2 }, { 0, -1, 0 })
      assert.equal(stairs, hit.body)
      assert.near(2 - 0.2 * tread, hit.distance)
      assert.within_degrees({ 0, 1, 0 }, hit.normal)
    end
  end)

  scene("lands once on the top of a staircase", function(s)
    local stairs = s:mesh { file = "stairs.obj" }
    local me = s:capsule { radius = 0.3, height = 1.6, pos = { 1.2, 1.6, 0.2 }, upright = true }
    local events = s:on_contact(me, stairs)
    s:run(1)
    assert.equal(1, #events)
    assert.near(math.sqrt(2 * 0.2 / 9.81), events[1].time, 2 * s.dt)
    assert.near(0.6 + 0.8, s:state(me).pos.y, 1e-4)
  end)
end)
