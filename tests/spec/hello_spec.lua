local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local hello = build.dir .. "/bin/hello"

describe("samples/hello", function()
  it("lets its script steer the host's struct", function()
    local output = shell.check { hello, "samples/hello/pilot.lua" }.stdout
    expect.contains("false\tsamples/hello/pilot.lua:9: Ship.hull", output)
    expect.contains("C sees the ship at (6, 8) with hull 90\n", output)
  end)

  it("reports a script's mistake", function()
    local folder = files.temp_dir { ["bad.lua"] = "local ship = ...\nship.hul = 1" }
    local result = shell.run({ hello, "bad.lua" }, { cwd = folder })
    assert.equal(1, result.status)
    expect.contains("bad.lua:2: Ship has no field 'hul' (did you mean 'hull'?)", result.stderr)
  end)
end)
