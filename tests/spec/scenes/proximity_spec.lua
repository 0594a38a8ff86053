-- Distances and sweeps, and the assertions that judge an engine's.
local expect = require "tests.spec.support.expect"
local sandbox = require "albedo.scene.sandbox"
local scenes = require "tests.spec.support.scenes"
local vector = require "albedo.scene.vector"

local function passes(play, options)
  local result = scenes.one(play, options)
  assert.same({ "passed" }, { result.status, result.message })
end

-- The sandbox, with the answers of one function changed.
local function altered(name, change)
  local engine = {}
  for key, member in pairs(sandbox) do engine[key] = member end
  engine[name] = function(...)
    local found, copy = sandbox[name](...), {}
    for _, key in ipairs { "distance", "point_a", "point_b", "normal", "point", "fraction" } do
      local ok, value = pcall(function() return found[key] end)
      copy[key] = ok and (type(value) == "userdata" and vector.copy(value) or value) or nil
    end
    copy.body = name == "sweep" and found and found.body or nil
    return change(found and copy, ...)
  end
  return { engine = engine }
end

local function ball_and_wall(s)
  return s:sphere { name = "ball", radius = 0.5 },
    s:box { name = "wall", size = { 1, 4, 4 }, pos = { 3, 0, 0 }, mode = "static" }
end

local TETRAHEDRON = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }
local SHAPES = {
  plane = { normal = { 0, 1, 0 } },
  sphere = { radius = 0.5 },
  box = { size = { 1, 0.4, 2 } },
  capsule = { radius = 0.3, height = 1.6 },
  cylinder = { radius = 0.4, height = 1 },
  hull = { points = TETRAHEDRON },
  mesh = { vertices = TETRAHEDRON, triangles = { { 1, 2, 3 }, { 1, 2, 4 }, { 2, 3, 4 } } },
  heightfield = { heights = { { 0, 0.3, 0 }, { 0.2, 0, 0.5 }, { 0, 0.4, 0 } } },
  compound = { parts = {
    { shape = "sphere", radius = 0.3, pos = { 0.5, 0, 0 } },
    { shape = "hull", points = TETRAHEDRON, rot = { axis = { 0, 1, 0 }, degrees = 100 } },
  } },
}

describe("a scene", function()
  it("measures a distance", function()
    passes(function(s)
      local ball, wall = ball_and_wall(s)
      for _, gap in ipairs { s:distance(ball, wall), s:reference_distance(ball, wall) } do
        assert.near(2, gap.distance, 1e-12)
        assert.near({ 0.5, 0, 0 }, gap.point_a, 1e-12)
        assert.near({ 2.5, 0, 0 }, gap.point_b, 1e-12)
        assert.near({ -1, 0, 0 }, gap.normal, 1e-12)
      end
      s:place(ball, { 2, 0, 0 })
      assert.equal(0, s:distance(ball, wall).distance)
      s:place(ball, { 2.1, 0, 0 })
      assert.is_nil(s:distance(ball, wall))
    end)
  end)

  it("sweeps a body to its first hit, past sensors and removed bodies", function()
    passes(function(s)
      local ball, wall = ball_and_wall(s)
      local near = s:sphere { radius = 0.2, pos = { 1.5, 0, 0 } }
      s:sphere { radius = 0.2, pos = { 1, 0, 0 }, sensor = true }
      assert.equal(near, s:reference_sweep(ball, { 4, 0, 0 }).body)
      s:remove(near)
      for _, hit in ipairs { s:sweep(ball, { 4, 1, 0 }), s:reference_sweep(ball, { 4, 1, 0 }) } do
        assert.equal(wall, hit.body)
        assert.near(0.5, hit.fraction, 1e-12)
        assert.near({ 2.5, 0.5, 0 }, hit.point, 1e-9)
        assert.near({ -1, 0, 0 }, hit.normal, 1e-12)
      end
      assert.is_nil(s:sweep(ball, { 1.9, 0, 0 }))
      assert.is_nil(s:sweep(ball, { 0, 0, 0 }))
      assert.near({ 0, 0, 0 }, s:state(ball).pos, 0)
    end)
  end)

  it("refuses a sweep from one point to another", function()
    local function play(s) s:sweep(ball_and_wall(s), { 0, 0, 0 }, { 4, 0, 0 }) end
    expect.contains("s:sweep takes only a body and its motion", scenes.one(play).message)
  end)

  it("finds a graze of a nanometre to within 1e-6 m along the motion", function()
    passes(function(s)
      local miss = 1 - 1e-9
      s:sphere { radius = 0.5, pos = { 5, miss, 0 } }
      local hit = s:reference_sweep(s:sphere { radius = 0.5 }, { 10, 0, 0 })
      assert.near(5 - math.sqrt((1 - miss) * (1 + miss)), 10 * hit.fraction, 1e-9)
    end)
  end)

  it("finds the sandbox exact for every pair of shapes", function()
    local hits = 0
    for first, of_first in pairs(SHAPES) do
      for second, of_second in pairs(SHAPES) do
        passes(function(s)
          local a, b, random = s[first](s, of_first), s[second](s, of_second), s:random(1)
          for _ = 1, 6 do
            s:place(a, random:pose(2))
            local motion = random:point(0.5) - s:state(a).pos
            assert.exact_distance(a, b)
            assert.exact_sweep(a, motion)
            hits = hits + (s:sweep(a, motion) and 1 or 0)
          end
        end)
      end
    end
    assert.is_true(hits > 300)
  end)
end)

describe("assert.exact_sweep", function()
  local function sweep(s) assert.exact_sweep(ball_and_wall(s), { 4, 0, 0 }) end
  local function with(name, value)
    return function(hit)
      hit[name] = value
      return hit
    end
  end

  for message, change in pairs {
    ["got:    no hit\n        the body goes 2 m past its hit"] = function() end,
    ["hit is late by 4e-06 m (limit 1e-06)"] = with("fraction", 0.500001),
    ["hit is early by 4e-06 m"] = with("fraction", 0.499999),
    ["fraction is nan m outside"] = with("fraction", math.abs(0 / 0)),
    ["normal off by 180 degrees"] = with("normal", { 1, 0, 0 }),
    ["normal off by 0.0573 degrees"] = with("normal", { -1, 1e-3, 0 }),
    ["point is 2 m off"] = with("point", { 0.5, 0, 0 }),
    ["the body of the engine's hit must be a body"] = with("body", 3),
    ["the normal of the engine's hit must be 3 numbers"] = with("normal", nil),
    ["stopped by itself"] = function(hit, _, body) return with("body", body)(hit) end,
    ["does not support this s:sweep: no boxes"] = function()
      return nil, "unsupported", "no boxes"
    end,
  } do
    it("says: " .. message, function()
      expect.contains(message, scenes.one(sweep, altered("sweep", change)).message)
    end)
  end

  it("refuses a hit where there is none, or on a surface that is being left", function()
    local wall
    local engine = altered("sweep", function()
      return { body = wall, fraction = 0, point = { 2.5, 0, 0 }, normal = { -1, 0, 0 } }
    end)
    for x, message in pairs { [0] = "stops 2 m from what", [2] = "away from a surface" } do
      expect.contains(message, scenes.one(function(s)
        local ball
        ball, wall = ball_and_wall(s)
        s:place(ball, { x, 0, 0 })
        assert.exact_sweep(ball, { -1, 0, 0 })
      end, engine).message)
    end
  end)

  it("takes a message in place of its limits", function()
    local function play(s) assert.is_not.exact_sweep(ball_and_wall(s), { 4, 0, 0 }, "too good") end
    expect.contains("too good", scenes.one(play).message)
  end)

  it("lets an engine miss only a graze that is within the limit", function()
    for depth, status in pairs { [5e-7] = "passed", [2e-6] = "failed" } do
      assert.equal(status, scenes.one(function(s)
        s:sphere { radius = 0.5, pos = { 5, 1 - depth, 0 } }
        assert.exact_sweep(s:sphere { radius = 0.5 }, { 10, 0, 0 })
      end, altered("sweep", function() end)).status)
    end
  end)

  it("takes any of the normals of an edge", function()
    for _, normal in ipairs { { -1, 0, 0 }, { 0, -1, 0 }, { -0.6, -0.8, 0 } } do
      passes(function(s)
        s:box { size = { 1, 1, 1 }, pos = { 2, 2, 0 } }
        assert.exact_sweep(s:box { size = { 1, 1, 1 } }, { 2, 2, 0 })
      end, altered("sweep", with("normal", normal)))
    end
  end)
end)

describe("assert.exact_distance", function()
  local function measure(s) assert.exact_distance(ball_and_wall(s)) end
  for message, changes in pairs {
    ["got:    an overlap\n        a gap of 2 m is missed"] = { distance = -1 },
    ["distance off by 1e-05 m"] = { distance = 2.00001 },
    ["normal off by 180 degrees"] = { normal = { 1, 0, 0 } },
    ["point_a is 0.5 m off its body"] = { point_a = { 0, 0, 0 } },
    ["point_b is 0.1 m off its body"] = { point_b = { 2.4, 0, 0 } },
    ["the points are 0.5 m too far apart"] = { point_b = { 2.5, 1.5, 0 } },
  } do
    it("says: " .. message, function()
      expect.contains(message, scenes.one(measure, altered("distance", function(gap)
        for name, value in pairs(changes) do gap[name] = value end
        return gap
      end)).message)
    end)
  end

  it("takes any nearest points of parallel faces, and either of two equal parts", function()
    passes(function(s)
      local parts = {}
      for i = 1, 2 do
        parts[i] = { shape = "box", size = { 1, 1, 1 }, pos = { 6 * i - 9, 0, 0 } }
      end
      assert.exact_distance(s:box { size = { 1, 1, 1 } }, s:compound { parts = parts })
    end, altered("distance", function(gap)
      local side = -gap.normal.x
      return { distance = 2, normal = { side, 0, 0 }, point_a = { -side / 2, 0.1, 0.2 },
        point_b = { -side * 2.5, 0.1, 0.2 } }
    end))
  end)
end)
