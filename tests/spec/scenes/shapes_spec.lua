-- Compounds, heightfields and sensors. The sample scenes have their closed forms.
local albedo = require "albedo"
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local measure = require "albedo.scene.measure"
local sample = require "tests.spec.samples.sample"
local sandbox = require "sandbox"
local scenes = require "tests.spec.support.scenes"
local vector = require "albedo.scene.vector"

local function passes(play, options)
  local result = scenes.one(play, options)
  assert.same({ "passed" }, { result.status, result.message })
end

local function corners(size, turn, pos)
  local points = {}
  for i = 0, 7 do
    local corner =
      { size[1] * ((i & 1) - 0.5), size[2] * ((i >> 1 & 1) - 0.5), size[3] * ((i >> 2) - 0.5) }
    points[i + 1] = turn * corner + pos
  end
  return points
end

local UNTURNED = vector.rotation(0, 0, 0, 1)

describe("a compound", function()
  it("has the mass of the solid that its parts make up", function()
    local turn, pos = vector.turn({ 1, 2, 3 }, 1), vector.new(1, -2, 0.5)
    local whole = measure("hull", { points = corners({ 3, 1, 2 }, turn, pos) })
    local parts = measure("compound", { parts = {
      { shape = "box", size = { 1, 1, 2 }, rot = turn, pos = pos + turn * { -1, 0, 0 } },
      { shape = "hull", points = corners({ 2, 1, 2 }, UNTURNED, { 0.5, 0, 0 }), rot = turn,
        pos = pos },
    } })
    for _, name in ipairs { "centre", "moments", "products" } do
      assert.near(0, (whole[name] - parts[name]):length(), 1e-12)
    end
    assert.same({ 8, 6, 4 }, { #whole.vertices, #whole.faces, #whole.faces[1] })
  end)

  it("shares its mass among round parts by their volumes", function()
    local centre = measure("compound", { parts = {
      { shape = "sphere", radius = 1, pos = { 1, 0, 0 } },
      { shape = "capsule", radius = 1, height = 4, pos = { 0, 1, 0 } },
      { shape = "cylinder", radius = 1, height = 2, pos = { 0, 0, 1 } },
    } }).centre
    assert.near(0, (centre - { 0.2, 0.5, 0.3 }):length(), 1e-15)
  end)

  it("is touched and struck at its parts, and not between them", function()
    passes(function(s)
      local pair = s:compound { rot = { axis = { 0, 0, 1 }, degrees = 90 }, parts = {
        { shape = "sphere", radius = 1, pos = { 3, 0, 0 } },
        { shape = "box", size = { 2, 2, 2 }, pos = { -3, 0, 0 } },
      } }
      local ball = s:sphere { radius = 1 }
      assert.is_not.touching(ball, pair)
      assert.is_nil(s:raycast({ 9, 1.5, 0 }, { -1, 0, 0 }))
      assert.near(5, s:raycast({ 0, 9, 0 }, { 0, -1, 0 }).distance)
      s:place(ball, { 0.5, -1.25, 0 })
      assert.touching(ball, pair, { depth = 0.25, normal = { 0, 1, 0 } })
    end)
  end)

  it("rests on a heightfield", function()
    passes(function(s)
      local row = { 1, 1, 1 }
      s:heightfield { heights = { row, row, row }, spacing = 2 }
      local raft = s:compound { pos = { 0, 1.6, 0 }, parts = {
        { shape = "box", size = { 0.5, 1, 2 }, pos = { 1, 0, 0 } },
        { shape = "box", size = { 0.5, 1, 2 }, pos = { -1, 0, 0 } },
      } }
      s:run(1)
      assert.near(1.5, s:state(raft).pos.y)
    end)
  end)
end)

describe("the docs' scenes", function()
  it("pass on the sandbox", function()
    local run = build.albedo { "test", sample.docs_scenes(), "--strict", "--out", files.temp_dir() }
    expect.contains("11 passed, 0 failed", run.stdout)
  end)
end)

describe("a frame", function()
  it("shows a compound's parts and a heightfield's surface", function()
    local bodies
    passes(function(s)
      s:compound { parts = {
        { shape = "capsule", radius = 1, height = 4, pos = { 5, 0, 0 } },
        { shape = "box", size = { 2, 2, 2 }, pos = { -5, 0, 0 } },
      } }
      s:heightfield { heights = { { 0, 1, 2 }, { 3, 4, 5 } }, spacing = 2 }
    end, { observer = { ended = function(probe) bodies = probe.frame().bodies end } })
    local part = bodies[1].shape.parts[2]
    assert.same({ { -5, 0, 0 }, { 2, 2, 2 } }, { part.pos, part.shape.size })
    assert.same({ { 2, 5, 1 }, 4 }, { bodies[2].shape.vertices[6], #bodies[2].shape.triangles })
  end)
end)

describe("a mistake in a shape", function()
  local function compound(part) return function(s) s:compound { parts = { part } } end end
  local function field(heights) return function(s) s:heightfield { heights = heights } end end
  for message, play in pairs {
    ["parts[1] needs the option 'shape'"] = compound { radius = 1 },
    ["parts[1]: shape cannot be 'mesh'"] = compound { shape = "mesh" },
    ["parts[1] has no option 'mass'"] = compound { shape = "sphere", radius = 1, mass = 1 },
    ["parts[1]: height must be at least twice"] =
      compound { shape = "capsule", radius = 1, height = 1 },
    ["parts must have at least 1"] = compound(),
    ["heights[2] has 3 numbers, but heights[1] has 2"] = field { { 0, 0 }, { 0, 0, 0 } },
    ["heights[1][2] must be a finite number"] = field { { 0, 1 / 0 }, { 0, 0 } },
    ["heights must have at least 2"] = field { { 0, 0 } },
  } do
    it("says: " .. message, function() expect.contains(message, scenes.one(play).message) end)
  end
end)

describe("the sandbox", function()
  it("refuses parts, ids and grids that are wrong", function()
    local world <close> = sandbox.world_new()
    assert.equal(0, world:add_compound { { shape = { kind = "compound" } } })
    expect.contains("part 1: it must be a sphere", world.error)
    assert.equal(0, world:add_compound { {}, { shape = { kind = "hull", hull = { id = 9 } } } })
    expect.contains("part 2: the mesh of shape.hull", world.error)
    assert.is_nil(world:add { shape = { kind = "compound", compound = { id = 1 } } })
    expect.contains("must be one from world_add_compound", world.error)
    expect.contains("heights: 5 do not",
      select(2, sandbox.mesh_new_heightfield({ 1, 2, 3, 4, 5 }, 2, 1)))
    expect.contains("spacing is 0", select(2, sandbox.mesh_new_heightfield({ 1, 2, 3, 4 }, 2, 0)))
  end)

  local function run(world)
    for _ = 1, 120 do assert(world:step(1 / 240), world.error) end
  end

  for _, name in ipairs { "world.bin", "world.json" } do
    it("saves compounds and sensors in " .. name, function()
      local world <close> = sandbox.world_new()
      world:add { mode = "static", shape = { kind = "plane", plane = { normal = { 0, 1, 0 } } } }
      world:add { mode = "static", sensor = true }
      local id = world:add_compound { {}, { pos = { 1, 0.5, 0 } } }
      world:add { pos = { 0, 1, 0 }, shape = { kind = "compound", compound = { id = id } } }
      run(world)
      local path = files.temp_dir() .. "/" .. name
      assert(albedo.save(path, world))
      local same = assert(albedo.load(sandbox.World, path))
      assert.equal(2, same:add_compound { {} })
      run(world)
      run(same)
      assert.equal(world:hash(), same:hash())
    end)

    it("carries on from the " .. name .. " that release 0.1.0 saved", function()
      local folder = files.root .. "/tests/fixtures/saved_sandbox/"
      local world = assert(albedo.load(sandbox.World, folder .. name))
      assert.same({ 7, 2, 1, 0 }, { #world.bodies, #world.meshes, #world.joints, #world.compounds })
      run(world)
      for i, pos in ipairs(dofile(folder .. "later.lua")) do
        assert.near(0, (world.bodies[i].pos - pos):length(), 1e-9)
      end
    end)
  end
end)
