-- Scenes in JSON, and meshes in OBJ.
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local json = require "albedo.scene.json"
local read_obj = require "albedo.scene.obj"
local scenes = require "tests.spec.support.scenes"

local folder = files.temp_dir()

local function utf16(text, order) return order:pack(0xfeff) .. text:gsub(".", function(c)
  return order:pack(c:byte())
end) end

local SAVED_AS = {
  plain = function(text) return text end,
  ["a BOM and CRLF"] = function(text) return "\239\187\191" .. text:gsub("\n", "\r\n") end,
  ["CR"] = function(text) return (text:gsub("\n", "\r")) end,
  ["UTF-16LE"] = function(text) return utf16(text, "<I2") end,
  ["UTF-16BE"] = function(text) return utf16(text, ">I2") end,
}

local function play(text)
  local chunk, problem = json.load(files.write(folder .. "/a.scene.json", text))
  if not chunk then return { { status = "error", message = problem } } end
  return scenes.play(function(scene)
    _G.scene = scene
    chunk()
  end)
end

describe("a JSON scene", function()
  local sample = files.read "samples/scenes/landing.scene.json"

  local function edited(from, to)
    local first, last = assert(sample:find(from, 1, true))
    return sample:sub(1, first - 1) .. to .. sample:sub(last + 1)
  end

  for form, save in pairs(SAVED_AS) do
    it("is read the same with " .. form, function()
      assert.same({ { name = "a capsule lands on a crate", line = 1, status = "passed" } },
        play(save(sample)))
      expect.contains("a.scene.json:11: me.pos", play(save(edited("1.8", "1.9")))[1].message)
    end)
  end

  for _, case in ipairs {
    { "-2.4525", "-2", "failed", ":10: me.vel.y\nassert.near failed\nwanted: -2 within 0.001" },
    { '"at": 0.25, "vel.y": -2.4525', '"at": 2', "failed", ":10: assert.touching failed" },
    { '"vel.y": -2.4525', '"at_rest": true', "failed", ":10: assert.at_rest failed" },
    { '"vel.y": -2.4525', '"rot": [1, 0, 0, 0], "degrees": 1', "failed", "off by 180 degrees" },
    { "[0, 1, 0]", "[1, 0, 0]", "failed", "normal off by 90 degrees" },
    { '"radius"', '\n"raduis"', "error", ":7: s:capsule has no option 'raduis' (did you mean" },
    { "[0, 3, 0]", "[0, 3]", "error", ":6: s:capsule: pos must be 3 numbers" },
    { "0.3", '"0.3"', "error", ":6: s:capsule: radius must be a finite number above 0, got the" },
    { "0.3", "1e999", "error", ":6: s:capsule: radius must be a finite number" },
    { "0.3", "0,3", "error", ":6: expected a name in double quotes, got '3'" },
    { '"box"', '"bxo"', "error", ":5: the scene: bodies[2]: shape cannot be 'bxo' (did you mean" },
    { '"run"', '"rnu"', "error", ":8: the scene has no option 'rnu' (did you mean 'run'?)" },
    { '"apart": "crate"', '"apart": "crat"', "error", ":10: expect[1]: apart cannot be 'crat'" },
    { '"run": 2,', '"run": 2', "error", ":9: expected ',' or '}', got '\"'" },
    { '"run": 2,', '"run": 2, "run": 3,', "error", ":8: 'run' is given twice" },
    { '"run": 2', '"run": 0.1', "error", ":10: 'at' is after the run of 0.1 s" },
    { '"name": "me"', '"name": "crate"', "error", ":6: two bodies are named 'crate'" },
    { ', "touching": "crate", "normal": [0, 1, 0]', "", "error", ":12: expect[3] expects nothing" },
    { "[0, 3, 0]", "[0, null, 0]", "error", ":6: a list cannot hold null" },
    { "[0, 3, 0]", ("["):rep(1000), "error", ":6: values may be nested 20 deep" },
    { "]\n}", "]\n}}", "error", ":14: expected the end of the file" },
    { "]\n}", "]", "error", "got the end of the file" },
    { "a crate", "a \233", "error", ":2: save this file as UTF-8" },
  } do
    it("says " .. case[4]:gsub("\n", " "), function()
      local result = play(edited(case[1], case[2]))[1]
      expect.contains(case[4], result.message)
      assert.equal(case[3], result.status)
    end)
  end

  it("may be one of a list, and reads a mesh beside its file", function()
    files.write(folder .. "/floor.obj", "v -9 1 -9\nv 0 1 9\nv 9 1 -9\nf 1 2 3\n")
    local results = play [[ [ // a comment
      { "name": "\u00e9\"", "bodies": [{ "shape": "ground" }] },
      { "name": "", "run": 1, "gravity": [0, -20, 0,], "expect": [{ "body": "b", "pos.y": 1.5, }],
        "bodies": [
        { "shape": "mesh", "file": "floor.obj" },
        { "shape": "sphere", "name": "b", "radius": 0.5, "pos": [0, 2, 0] } ] } ] ]]
    assert.same({ { name = 'é"', line = 2, status = "passed" },
      { name = "a 2", line = 3, status = "passed" } }, results)
  end)

  it("is refused if it is empty, missing or no object", function()
    expect.contains("a.scene.json:1: expected a value", play("")[1].message)
    expect.contains("a.scene.json:1: expected a scene", play("3")[1].message)
    expect.contains("No such file", select(2, json.load(folder .. "/none.json")))
  end)
end)

describe("an OBJ file", function()
  local function read(text) return read_obj(files.write(folder .. "/a.obj", text)) end

  local stairs = files.read "samples/scenes/character/stairs.obj"
  for form, save in pairs(SAVED_AS) do
    it("has its concave faces cut into triangles, with " .. form, function()
      local mesh, area, volume = assert(read(save(stairs))), 0, 0
      for _, corners in ipairs(mesh.triangles) do
        local at = mesh.vertices
        local a, b, c = at[corners[1]], at[corners[2]], at[corners[3]]
        area, volume = area + (b - a):cross(c - a):length() / 2, volume + a:dot(b:cross(c)) / 6
      end
      assert.near(2 * 0.9 + 2 * 4.8, area, 1e-12)
      assert.near(2 * 0.9, volume, 1e-12)
    end)
  end

  it("may have all that exporters write", function()
    local mesh = read "mtllib a b.mtl\n  v 0 0 0 1\nv\t1. 0 0 .5 .5 .5 # red\nv 0 +1E0 \\\n 0\n\z
      vt 0 0\nvn 0 0 1\ns off\nf 1/1/1 2//1 3/1\nf -1 -2 -3\nf 1 1 2"
    assert.same({ { 1, 2, 3 }, { 3, 2, 1 } }, mesh.triangles)
    assert.same({ x = 0, y = 1, z = 0 }, mesh.vertices[3])
  end)

  it("gives new tables each time, and is parsed again only if it has changed", function()
    local text = "f 1 2 3\nv 0 0 0\nv 1 0 0\nv 0 %d 0"
    local first = read(text:format(1))
    first.vertices[3].y, first.triangles[1][1] = 7, 0
    local second, third = read(text:format(1)), read(text:format(2))
    assert.same({ 1, { { 1, 2, 3 } }, 2 },
      { second.vertices[3].y, second.triangles, third.vertices[3].y })
    assert.equal(getmetatable(first.vertices).parsed, getmetatable(second.vertices).parsed)
  end)

  it("makes the same mesh as its tables do, and every triangle of it is found", function()
    local sandbox, lines = require "sandbox", {}
    for i = 0, 20 * 20 - 1 do
      table.insert(lines, ("v %d %d %d"):format(i // 20, i * i % 3, i % 20))
      if i > 20 and i % 20 > 0 then table.insert(lines, "f -1 -2 -22\nf -1 -22 -21") end
    end
    local engine, options = require "albedo.scene.sandbox", read(table.concat(lines, "\n"))
    local world, at = engine.new_world(), options.vertices
    finally(function() engine.free_world(world) end)
    options.mode = "static"
    local _, made = engine.geometry(world, engine.add(world, "mesh", options))
    assert.same(options, { mode = "static", vertices = made.vertices, triangles = made.triangles })
    for _, t in ipairs(options.triangles) do
      local centre = (at[t[1]] + at[t[2]] + at[t[3]]) / 3
      local hit = engine.raycast(world, centre + { 0, 5, 0 }, { 0, -1, 0 }, 10)
      assert.near(5, hit.distance, 1e-9)
    end
    expect.contains("a vertex must take 24 bytes", select(2, sandbox.mesh_new_packed("abc", "")))
  end)

  it("is read or refused, however it is damaged", function()
    local random, marks = require("albedo.scene.random").hash, " \n\\#/-.9fve"
    for i = 1, 300 do
      local at, mark = random("at" .. i) % #stairs + 1, random("mark" .. i) % #marks + 1
      local tail = i % 3 > 0 and stairs:sub(at + 1) or ""
      local mesh, problem = read(stairs:sub(1, at - 1) .. marks:sub(mark, mark) .. tail)
      assert(mesh or problem:find "a%.obj:%d+: ", problem)
      for _, corners in ipairs(mesh and mesh.triangles or {}) do
        for k = 1, 3 do assert.is_table(mesh.vertices[corners[k]]) end
      end
    end
  end)

  it("may have faces of 1,000 corners", function()
    local lines, face = {}, "f"
    for i = 1, 1000 do
      local reach, angle = 1 + i % 2, i * math.pi / 500
      lines[i] = ("v %f %f 0\n"):format(reach * math.cos(angle), reach * math.sin(angle))
      face = face .. " " .. i
    end
    assert.equal(998, #read(table.concat(lines) .. face).triangles)
    expect.contains(":1001: a face may have 1000 corners",
      select(2, read(table.concat(lines) .. face .. " 1")))
  end)

  for text, message in pairs {
    ["v 0x1 2 3"] = "'0x1' is not a finite number",
    ["f 1 1 99999999999999999999"] = "'99999999999999999999' is not the number of a vertex",
    ["f 1 1 4294967297"] = "there is no vertex 4294967297, only 1",
    ["v 1 2"] = "a vertex needs 3 numbers, got 2",
    ["v 1,5 2 3"] = "'1,5' is not a finite number; write decimals with a point",
    ["v nan 2 3"] = "'nan' is not a finite number",
    ["f 1 1"] = "a face needs 3 corners, got 2",
    ["f 0 1 1"] = "there is no vertex 0: they count from 1",
    ["f 1 1 2"] = "there is no vertex 2, only 1",
    ["f 1 1 -2"] = "there is no vertex -2",
    ["f 1 1 1.5"] = "'1.5' is not the number of a vertex",
    ["surf 0 1"] = "cannot read 'surf'",
  } do
    it("is refused for " .. text, function()
      expect.contains("a.obj:2: " .. message, select(2, read("v 0 0 0\n" .. text .. "\n")))
    end)
  end
end)
