-- Golden traces.
local driver = require "tests.spec.driver.driver"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local json = require "dkjson"

local SCENE = [[
scene("drifts", function(s)
  s:gravity { 0, 0, 0 }
  local ball = s:sphere { name = "ball", radius = 1, vel = { 0, 0, 240 } }
  s:plot("odd", 0.5)
  s:step(2)
  %s
  s:step(2)
end)
]]

describe("a golden trace", function()
  local folder, path, recorded
  setup(function()
    folder = files.temp_dir { ["a.lua"] = SCENE:format "" }
    assert.equal(0, driver.run_in(folder, "a.lua", "--golden", "g", "--record").status)
    path = folder .. "/g/" .. files.list(folder .. "/g")[1]
    recorded = files.read(path)
  end)

  local function compare(change, trace, ...)
    files.write(folder .. "/a.lua", SCENE:format(change))
    files.write(path, trace)
    return driver.run_in(folder, folder, "--golden", "g/", ...)
  end

  it("is a header, a line for each step, and the end", function()
    local lines = {}
    for line in recorded:gmatch "[^\n]+" do table.insert(lines, (json.decode(line))) end
    assert.same({ format = "albedo-trace", version = 2, scene = "drifts", dt = 1 / 240 }, lines[1])
    local ball = {
      name = "ball", pos = { 0, 0, 4 }, rot = { 0, 0, 0, 1 }, vel = { 0, 0, 240 },
      spin = { 0, 0, 0 },
    }
    assert.same({ step = 4, ["end"] = true, bodies = { ball }, values = { odd = 0.5 } }, lines[6])
    assert.same({ 6, 0 }, { #lines, lines[2].step })
  end)

  it("is met within the tolerance, and by the same rotation of other sign", function()
    assert.equal(0, compare("ball.pos.x = 9e-7", recorded).status)
    assert.equal(0, compare("ball.pos.x = 0.01", recorded, "--tolerance", "0.02").status)
    assert.equal(0, compare("", (recorded:gsub("0,0,0,1", "0,0,0,-1"))).status)
  end)

  it("takes a tolerance for each field, and the most specific holds", function()
    local change = "ball.pos.x, ball.spin.z = 0.01, 1e-3 s:plot('odd', 0.6)"
    for words, message in pairs {
      [{ "pos=0.02,spin=inf", "--tolerance", "values.odd = 0.2", "--tolerance=rot=1" }] = "1 pass",
      [{ "1,pos=1e-3" }] = "ball.pos.x: got 0.01, wanted 0 (off by 0.01; the tolerance is 0.001)",
      [{ "pos.x=1,pos=0,values=1" }] = "ball.spin.z: got 0.001, wanted 0 (off by 0.001; the tol",
      [{ "1", "--tolerance", "values=0.05" }] = " --tolerance 1 --tolerance 'values=0.05'",
    } do
      expect.contains(message, compare(change, recorded, "--tolerance", table.unpack(words)).stdout)
    end
    for _, word in ipairs { "speed=1", "pos.w=1", "pos.=1", "pos=-1", "pos=", "1,", "1e999" } do
      expect.contains("--tolerance takes", compare("", recorded, "--tolerance", word).stderr)
    end
  end)

  it("can be compared at its end alone, whatever came before", function()
    local detour = "ball.vel.z = 0 s:step(3) ball.vel.z = 240"
    assert.equal(1, compare(detour, recorded).status)
    assert.equal(0, compare(detour, recorded, "--end-only").status)
    local result = compare("ball.pos.y = 1", recorded, "--end-only")
    expect.contains("at step 4: ball.pos.y: got 1, wanted 0", result.stdout)
    expect.contains(" --end-only", result.stdout)
    expect.contains("cut short", compare("", recorded:gsub("[^\n]*\n$", ""), "--end-only").stdout)

    assert.equal(0, compare("", recorded, "--end-only", "--record").status)
    local short = files.read(path)
    assert.equal(2, select(2, short:gsub("\n", "")))
    assert.equal(0, compare(detour, short).status)
    assert.equal(1, compare("ball.pos.y = 1", short).status)
  end)

  it("of each version is compared at that version's moment", function()
    local fixtures = files.root .. "/tests/fixtures/golden"
    for version = 1, 2 do
      local traces, out = "version" .. version, files.temp_dir()
      assert.equal(0, driver.run_in(fixtures, "carried.lua", "--golden", traces).status)
      local name = files.list(fixtures .. "/" .. traces)[1]
      files.write(out .. "/" .. name, (files.read(("%s/%s/%s"):format(fixtures, traces, name))
        :gsub('"version":' .. version, '"version":' .. 3 - version)))
      assert.equal(1, driver.run_in(fixtures, "carried.lua", "--golden", out, "--out", out).status)
    end
  end)

  it("is read the same with a BOM, CRLF, spaces and blank lines", function()
    local trace = "\xEF\xBB\xBF" .. recorded:gsub("\n", "\r\n\r\n"):gsub(":", ": ")
    assert.equal(0, compare("", trace).status)
  end)

  it("fails the scene at the first step and field that differ", function()
    local result = compare("ball.pos.y = 0.25", recorded)
    assert.equal(1, result.status)
    expect.contains("a.lua:7: left its golden trace at step 2: ball.pos.y: got 0.25, wanted 0 (off",
      result.stdout)
    expect.contains(".jsonl:4\n  at step 2,", result.stdout)
    expect.contains("replay:  albedo-out/", result.stdout)
    expect.contains(" --golden g/", result.stdout)
  end)

  it("notices every other change", function()
    for change, message in pairs {
      ["s:step()"] = "step 4: the scene goes on, but the trace has ended",
      ["do return end"] = "step 2: the scene ends, but the trace goes on",
      ["s:ground {}"] = "step 2: the number of bodies: got 2, wanted 1",
      ["s:plot('odd', 1)"] = "step 2: the plot 'odd': got 1, wanted 0.5",
      ["ball.pos.x = 1 pcall(s.step, s)"] = "step 2: ball.pos.x: got 1, wanted 0",
    } do
      expect.contains(message, compare(change, recorded).stdout)
    end
  end)

  it("is refused, at its line, if it is damaged or of another version", function()
    for message, trace in pairs {
      [":1: this trace is of version 3, and"] = recorded:gsub('"version":2', '"version":3'),
      [":1: this is not a golden trace"] = "step,x\n",
      [":1: this golden trace is in UTF-16"] = "\xFF\xFE" .. recorded:gsub(".", "%0\0"),
      [":1: this golden trace's lines end in CR"] = recorded:gsub("\n", "\r"),
      [":5: the golden trace is cut short"] = recorded:gsub("[^\n]*\n$", ""),
      [":6: this line of the golden trace is not a JSON object"] = recorded:sub(1, -9),
      [":7: the golden trace has more after its end"] = recorded .. recorded,
      ["ball.vel.z: got 240, wanted nothing"] = recorded:gsub(",240", ""),
    } do
      local result = compare("", trace)
      assert.equal(1, result.status)
      expect.contains(message, result.stdout)
    end
  end)

  it("must exist", function()
    local result = driver.run({ ["a.lua"] = SCENE:format "" }, ".", "--golden", "g")
    assert.equal(1, result.status)
    expect.contains("no golden trace: g/a.drifts.", result.stdout)
  end)

  it("is not replaced by a scene that fails or crashes", function()
    for _, change in ipairs { "error 'no'", "os.exit(1)" } do
      assert.equal(1, compare(change, recorded, "--record").status)
      assert.equal(recorded, files.read(path))
      assert.equal(1, #files.list(folder .. "/g"))
    end
  end)
end)
