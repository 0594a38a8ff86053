-- A character on ramps that rise from the origin toward +x.
local character = require "_controller"

local function ramp(s, angle)
  local x, y, points = 4 * math.cos(angle), 4 * math.sin(angle), {}
  for _, z in ipairs { -2, 2 } do
    for _, corner in ipairs { { 0, 0 }, { x, 0 }, { x, y } } do
      table.insert(points, { corner[1], corner[2], z })
    end
  end
  return s:hull { name = "ramp", points = points, mode = "static", friction = 1 }
end

describe("on a slope, a character", function()
  scene("walks up and stands still", { degrees = { 10, 30, 44 } }, function(s, case)
    local angle = math.rad(case.degrees)
    local me = character(s, -1, { s:ground {}, ramp(s, angle) })
    me:walk({ 2, 0, 0 }, 1)
    me:walk({ 0, 0, 0 }, 0.5)

    assert.near(1, me.pos.x)
    assert.near(math.tan(angle) + me.radius * (1 / math.cos(angle) - 1), me:feet())
    assert.within_degrees({ -math.sin(angle), math.cos(angle), 0 }, me.floor)
  end)

  scene("is stopped at the foot", { degrees = { 46, 60, 80 } }, function(s, case)
    local angle = math.rad(case.degrees)
    local me = character(s, -1, { s:ground {}, ramp(s, angle) })
    me:walk({ 2, 0, 0 }, 1)
    assert.near({ -me.radius * math.tan(angle / 2), 0.8, 0 }, me.pos)
  end)

  scene("that is dynamic is held by friction", function(s)
    local slope = ramp(s, math.rad(30))
    local me =
      s:capsule { radius = 0.3, height = 1.6, pos = { 2, 2.1, 0 }, upright = true, friction = 1 }
    s:run(1)
    assert.at_rest(me)
    assert.touching(me, slope, { normal = { -1, math.sqrt(3), 0 } })
  end)
end)
