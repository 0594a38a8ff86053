-- A character that moves by sweeps, at the rates at which games ship.
local character = require "_slider"

local RATES = { hz = { 30, 60 } }

local function floor(s)
  return s:box { name = "floor", size = { 20, 1, 20 }, pos = { 0, -0.5, 0 }, mode = "static" }
end

describe("by sweeps, a character", function()
  scene("is stopped by a thin wall at any speed", RATES, function(s, case)
    s:timestep(1 / case.hz)
    floor(s)
    local wall = s:box { size = { 0.02, 4, 8 }, pos = { 3.01, 2, 0 }, mode = "static" }
    local me = character(s, { 0, 0, 0 })
    me:walk({ 100, 0, 0 }, 0.2)
    assert.near(me.skin, s:distance(me.body, wall).distance)
    assert.near(3 - me.radius - me.skin, me.pos.x)
  end)

  scene("climbs a hill", RATES, function(s, case)
    s:timestep(1 / case.hz)
    local row = { 0, 0, 0.5, 1, 1 }
    local hill = s:heightfield { heights = { row, row, row }, spacing = 2 }
    local me = character(s, { -3, 0, 0.3 })
    me:walk({ 2, 0, 0 }, 3.2)
    assert.equal(hill, me.floor)
    assert.near(1 + 0.8 + me.skin, me.pos.y)
  end)

  scene("passes through a doorway, but not through its post", { z = { 0, 0.8 } }, function(s, case)
    s:timestep(1 / 60)
    floor(s)
    s:compound { name = "door", mode = "static", pos = { 2, 0, 0 }, parts = {
      { shape = "box", size = { 0.2, 2, 0.6 }, pos = { 0, 1, -0.8 } },
      { shape = "box", size = { 0.2, 2, 0.6 }, pos = { 0, 1, 0.8 } },
      { shape = "box", size = { 0.2, 0.4, 2.2 }, pos = { 0, 2.2, 0 } },
    } }
    local me = character(s, { 0, 0, case.z })
    me:walk({ 4, 0, 0 }, 1)
    assert.near(case.z == 0 and 4 or 1.9 - me.radius - me.skin, me.pos.x)
  end)

  scene("walks through a sensor, which notices it", function(s)
    s:timestep(1 / 60)
    floor(s)
    local zone = s:box { size = { 1, 2, 1 }, pos = { 2, 1.1, 0 }, mode = "static", sensor = true }
    local me = character(s, { 0, 0, 0 })
    local events = s:on_contact(zone, me.body)
    me:walk({ 2, 0, 0 }, 2)
    assert.near(4, me.pos.x)
    assert.equal(2, #events)
    assert.near((1.5 - me.radius) / 2, events[1].time, 2.5 * s.dt)
    assert.near((2.5 + me.radius) / 2, events[2].time, 2.5 * s.dt)
  end)
end)
