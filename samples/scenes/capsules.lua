-- The shape of a character.
local on_its_side = { axis = { 0, 0, 1 }, degrees = 90 }

describe("a capsule", function()
  scene("stands at half its height", function(s)
    s:ground {}
    local me = s:capsule { radius = 0.3, height = 1.6, pos = { 0, 2, 0 }, upright = true }
    s:run(3)
    assert.near(0.8, s:state(me).pos.y)
  end)

  scene("lies at its radius", function(s)
    s:ground {}
    local me = s:capsule { radius = 0.3, height = 1.6, pos = { 0, 1, 0 }, rot = on_its_side }
    s:run(3)
    assert.near(0.3, s:state(me).pos.y)
  end)

  scene("overlaps another by both radii less the gap between their axes", function(s)
    local post = s:capsule { radius = 0.3, height = 2, mode = "static" }
    local bar = s:capsule { radius = 0.2, height = 2, rot = on_its_side }
    s:follow(bar, function(t) return { 0.1, 0.2, 0.45 - 0.4 * t } end)

    s:run(1, function()
      local contact = s:contact(bar, post)
      assert.near(0.3 + 0.2 - s:state(bar).pos.z, contact.depth)
      assert.near(1, contact.normal.z)
    end)
  end)

  scene("is carried by a moving platform", function(s)
    local platform = s:box { size = { 4, 0.2, 4 }, friction = 1 }
    local me = s:capsule { radius = 0.3, height = 1.6, pos = { 0, 0.9, 0 }, upright = true }
    s:follow(platform, function(t) return { 1 - math.cos(t), 0, 0 } end)

    s:run(3)
    assert.near(s:state(platform).pos.x, s:state(me).pos.x, 1e-3)
    assert.touching(me, platform)
  end)
end)
