-- An upright capsule is swept past an obstacle. At each step its contact must be the closed form:
-- the normal runs from the obstacle's nearest point to the capsule's axis.
local vector = require "albedo.scene.vector"

local RADIUS, HALF_AXIS = 0.3, 0.5

local function clamp(value, limit) return math.max(-limit, math.min(value, limit)) end

-- `gap(pos)` is the shortest vector from the obstacle's core to the axis, and `rounding` is how
-- far the obstacle reaches beyond its core.
local function sweep(s, obstacle, path, gap, rounding)
  local me = s:capsule { name = "me", radius = RADIUS, height = 2 * (HALF_AXIS + RADIUS) }
  s:follow(me, path)
  local touches = 0
  s:run(2, function()
    local apart = gap(s:state(me).pos)
    local depth = RADIUS + rounding - apart:length()
    if depth > s.precision.within then
      touches = touches + 1
      assert.touching(me, obstacle, { depth = depth, normal = apart })
    elseif depth < -s.precision.within then
      assert.is_not.touching(me, obstacle)
    end
  end)
  assert.is_true(touches > 20 and touches < 480, "the path must enter and leave")
end

local function gap_to_box(half)
  return function(pos)
    local reach = { half[1], half[2] + HALF_AXIS, half[3] }
    return pos - { clamp(pos.x, reach[1]), clamp(pos.y, reach[2]), clamp(pos.z, reach[3]) }
  end
end

local function corners(half)
  local points = {}
  for i = 0, 7 do
    local x, y, z = (i & 1) * 2 - 1, (i & 2) - 1, (i & 4) / 2 - 1
    table.insert(points, { x * half[1], y * half[2], z * half[3] })
  end
  return points
end

describe("a capsule sweeps past", function()
  scene("a sphere", { height = { 0, 0.9 } }, function(s, case)
    local ball = s:sphere { radius = 0.5, mode = "static" }
    local function gap(pos) return pos - vector.new(0, clamp(pos.y, HALF_AXIS), 0) end
    sweep(s, ball, function(t) return { 2 * t - 2, case.height, 0.55 } end, gap, 0.5)
  end)

  scene("the corner of a box", { height = { 0, 1.1 } }, function(s, case)
    local crate = s:box { size = { 1, 1, 1 }, mode = "static" }
    local function path(t) return { 2 * t - 1.4, case.height, 2.6 - 2 * t } end
    sweep(s, crate, path, gap_to_box { 0.5, 0.5, 0.5 }, 0)
  end)

  scene("the edge of a thin hull", { overlap = { 0.01, 0.1, 0.25 } }, function(s, case)
    local half = { 5, 0.1, 5 }
    local slab = s:hull { points = corners(half), mode = "static" }
    local function path(t) return { 4 + t, 0.9 - case.overlap, 4.9 } end
    sweep(s, slab, path, gap_to_box(half), 0)
  end)

  scene("a rough rock, tumbling, with exact contacts", function(s)
    local random, points = s:random(), {}
    for i = 1, 30 do points[i] = random:direction() * random:number(0.6, 1) end
    local rock = s:hull { name = "rock", points = points, mode = "static" }
    local me = s:capsule { name = "me", radius = RADIUS, height = 1.6 }
    local axis, events = random:direction(), s:on_contact(me, rock)
    s:follow(me, function(t) return { 2.5 * (t - 1), 0.3, 0.4 }, { axis = axis, angle = 3 * t } end)
    s:run(2, function()
      -- A character is pushed out long before its axis is inside.
      local exact = s:reference(me, rock)
      if not exact or exact.depth < RADIUS then assert.exact_contact(me, rock) end
    end)
    assert.same({ "begin", "end" }, { events[1].phase, events[#events].phase })
  end)
end)

scene("a capsule comes to rest on a hull", function(s)
  local top = { { -1, 0, -1 }, { 1, 0, -1 }, { 1, 0, 1 }, { -1, 0, 1 }, { 0, -1, 0 } }
  s:hull { points = top, mode = "static" }
  local me = s:capsule { radius = 0.3, height = 1.6, pos = { 0, 2, 0 }, upright = true }
  s:run(3)
  assert.near({ 0, 0.8, 0 }, s:state(me).pos)
  assert.at_rest(me)
end)
