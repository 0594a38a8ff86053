-- Files, `albedo dump`, and a world that another process carries on.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local FORMAT_1 = "tests/fixtures/serial/saving/format1/"

describe("albedo dump", function()
  it("shows a binary file with no module", function()
    local result = build.albedo { "dump", FORMAT_1 .. "hoard.bin" }
    assert.same({ 0, "" }, { result.status, result.stderr })
    assert.equal(files.read(FORMAT_1 .. "hoard.json"), result.stdout)
    expect.contains('"wide": 15224996232190152629,', result.stdout)
  end)

  it("says what is wrong", function()
    local cut = build.albedo({ "dump", "-" },
      { stdin = files.read(FORMAT_1 .. "hoard.bin"):sub(1, -2) })
    assert.same({ 1, "" }, { cut.status, cut.stdout })
    expect.contains("cut short", cut.stderr)
    expect.contains("not in Albedo's binary format", build.albedo { "dump", "README.md" }.stderr)
    expect.contains("none.bin: No such file", build.albedo { "dump", "none.bin" }.stderr)
    assert.equal(2, build.albedo { "dump" }.status)
    assert.equal(2, build.albedo { "dump", "a", "b" }.status)
    expect.contains("usage: albedo dump FILE", build.albedo { "dump", "--help" }.stdout)
  end)
end)

it("needs yajl only to read JSON", function()
  local folder = files.temp_dir { ["libyajl.so.2"] = "", ["try.lua"] = [[
    local albedo, sandbox = require "albedo", require "sandbox"
    local point = sandbox.Vec3(1, 2, 3)
    assert(albedo.decode(sandbox.Vec3, albedo.encode(point)).z == 3)
    print(pcall(albedo.decode, sandbox.Vec3, albedo.encode(point, "json")))]] }
  local result = build.albedo({ "run", folder .. "/try.lua" },
    { env = { LD_LIBRARY_PATH = folder } })
  assert.same({ 0, "" }, { result.status, result.stderr })
  expect.contains("reading JSON needs libyajl.so.2", result.stdout)
end)

describe("a sandbox world", function()
  local folder = files.temp_dir {
    ["start.lua"] = [[
      local albedo, sandbox = require "albedo", require "sandbox"
      local world = sandbox.world_new()
      local rock = world:add_mesh((sandbox.mesh_new_hull {
        { -1, 0, -1 }, { 1, 0, -1 }, { 1, 0, 1 }, { -1, 0, 1 }, { 0, -1, 0 } }))
      local floor = world:add_mesh((sandbox.mesh_new(
        { { -9, 0, -9 }, { 0, 0, 9 }, { 9, 0, -9 } }, { { 0, 1, 2 } })))
      world:add(sandbox.Body { mode = "static", shape = { kind = "mesh", mesh = { id = floor } } })
      local hull = world:add(sandbox.Body { pos = { 0, 1.5, 0 }, spin = { 1, 2, 3 },
        shape = { kind = "hull", hull = { id = rock } } })
      local ball = world:add(sandbox.Body { pos = { 0.3, 3, 0 } })
      world:add_joint("hinge", hull, ball, { 0, 2, 0 }, { 1, 0, 0 })
      for _ = 1, 100 do assert(world:step(1 / 240)) end
      albedo.save("world.json", world)
      albedo.save("world.bin", world)
      for _ = 1, 300 do assert(world:step(1 / 240)) end
      print(world:hash())]],
    ["resume.lua"] = [[
      local albedo, sandbox = require "albedo", require "sandbox"
      local world = albedo.load(sandbox.World, ...)
      for _ = 1, 300 do assert(world:step(1 / 240)) end
      print(world:hash())
      world:free()]],
    ["null.json"] = '{"bodies": [null]}',
  }

  it("carries on to the same hash in a new process", function()
    local hash = shell.check({ build.command, "run", "start.lua" }, { cwd = folder }).stdout
    local json = files.read(folder .. "/world.json")
    assert.equal(json, shell.check({ build.command, "dump", "world.bin" }, { cwd = folder }).stdout)
    assert.equal(hash, build.albedo({ "run", "resume.lua", "world.json" }, { cwd = folder }).stdout)
    assert.equal(hash, build.stock_lua({ "resume.lua", "world.bin" }, { cwd = folder }).stdout)
  end)

  it("refuses a null body", function()
    expect.contains("null.json: line 1: World: world_loaded returned false",
      build.albedo({ "run", "resume.lua", "null.json" }, { cwd = folder }).stderr)
  end)
end)
