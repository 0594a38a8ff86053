-- --shard and --merge.
local driver = require "tests.spec.driver.driver"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local SUITE = {
  ["s/a.lua"] = [[
    for i = 1, 12 do scene("drop " .. i, function(s) s:sphere { radius = i } s:step(i) end) end
    describe("inner", function() it("same", function() end) it("same", function() end) end)
  ]],
  ["s/b.lua"] = "it('prints', function() print '<&>' end) pending 'later'",
}

local function without_times(path) return (files.read(path):gsub(" time='[%d.]+'", "")) end

describe("shards run by GNU parallel", function()
  local folder
  setup(function()
    folder = files.temp_dir(SUITE)
    local result = driver.script(folder, [[
      parallel --will-cite albedo test s --jobs 1 --shard {}/3 --junit r/{}.xml ::: 1 2 3 &&
      albedo test s --junit whole.xml]])
    assert.equal(0, result.status, result.stdout .. result.stderr)
  end)

  it("share the scenes evenly", function()
    for shard = 1, 3 do
      local _, drops = files.read(("%s/r/%d.xml"):format(folder, shard)):gsub("name='drop ", "")
      assert.equal(4, drops)
    end
  end)

  it("merge into the report of a run without shards", function()
    local result = driver.script(folder, "albedo test --merge r/{3,1,2}.xml --junit m.xml")
    assert.equal(0, result.status)
    expect.contains("15 passed, 0 failed, 1 skipped", result.stdout)
    assert.equal(without_times(folder .. "/whole.xml"), without_times(folder .. "/m.xml"))
  end)

  it("do not merge unless they are the whole run", function()
    driver.run_in(folder, "s", "--shard", "3/3", "--filter", "drop", "--junit", "other.xml")
    local third = files.read(folder .. "/r/3.xml")
    files.write(folder .. "/empty.xml", "")
    files.write(folder .. "/cut.xml", third:sub(1, 200))
    files.write(folder .. "/of4.xml", (third:gsub("'3/3'", "'3/4'")))
    files.write(folder .. "/less.xml", (third:gsub("<testcase .-</testcase>", "", 1)))
    for file, message in pairs {
      ["gone.xml"] = "shard 3/3 is missing",
      ["r/2.xml"] = "shard 2/3 is given twice: r/2.xml and r/2.xml",
      ["other.xml"] = "r/1.xml and other.xml are from runs that found different scenes",
      ["empty.xml"] = "empty.xml is empty: its shard did not finish",
      ["cut.xml"] = "not XML",
      ["whole.xml"] = "whole.xml was not written by `albedo test --shard",
      ["of4.xml"] = "of4.xml is shard 3/4, but r/1.xml is shard 1/3",
      ["less.xml"] = "the reports hold 15 scenes of 16",
    } do
      local result = driver.run_in(folder, "--merge", "r/1.xml", "r/2.xml", file, "--junit=bad.xml")
      assert.equal(1, result.status)
      local _, cases = driver.junit(folder .. "/bad.xml")
      expect.contains(message, cases[#cases].message)
    end
  end)
end)

describe("a shard", function()
  it("may be empty, but not of an empty run", function()
    local folder = files.temp_dir { ["a.lua"] = driver.passing "a" }
    local result = driver.script(folder, [[
      for i in 1 2; do albedo test . --shard $i/2 --junit $i.xml >/dev/null || exit; done
      albedo test --merge 1.xml 2.xml]])
    assert.same({ 0, { "a" } }, { result.status, driver.passed(result) })
    assert.equal(1, driver.run_in(folder, ".", "--shard", "1/2", "--filter", "zzz").status)
  end)

  it("passes its failures on, and a file's error is merged into one", function()
    local folder = files.temp_dir {
      ["a.lua"] = "?", ["b.lua"] = "it('b', function() error 'x' end)",
    }
    local result = driver.script(folder, [[
      for i in 1 2; do albedo test a.lua b.lua --shard $i/2 --junit $i.xml >/dev/null; done
      albedo test --merge 1.xml 2.xml]])
    assert.same({ 1, { "a.lua", "b" } }, { result.status, driver.names(result, "ERROR") })
    expect.contains("b.lua:1: x\n  rerun:   albedo test b.lua --filter '^b$'", result.stdout)
  end)
end)
