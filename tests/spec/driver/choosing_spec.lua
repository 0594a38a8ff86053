-- Which files and scenes `albedo test` runs, and how often.
local build = require "tests.spec.support.build"
local driver = require "tests.spec.driver.driver"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local passed, passing, test = driver.passed, driver.passing, driver.run

describe("a folder's files", function()
  it("are found whatever the case of their endings", function()
    local ground = '{ "bodies": [{ "shape": "ground" }] }'
    local result = test({ ["s/a.Scene.JSON"] = ground, ["s/b.LUA"] = passing "b",
      ["s/c.D.Lua"] = "?", ["D.JSON"] = ground }, "s", "D.JSON")
    assert.same({ "a", "b", "D" }, passed(result))
    assert.equal(0, result.status)
  end)

  it("are chosen by --pattern and --exclude, and the others are not executed", function()
    local contents = {}
    for _, name in ipairs { "a_spec", "b", "old/a_spec", "tools/make" } do
      contents["s/" .. name .. ".lua"] = ("io.open('ran', 'a'):write('%s '):close()\n"):format(name)
        .. passing(name)
    end
    for words, wanted in pairs {
      [{ "--pattern", "_spec" }] = "a_spec old/a_spec ",
      [{ "--pattern", "a*.lua", "--exclude", "old" }] = "a_spec ",
      [{ "--pattern", "^b", "--pattern", "tools/*" }] = "b tools/make ",
      [{ "--exclude", "s/tools", "--exclude", "^a.*c%.lua$" }] = "b ",
      [{ "--exclude", "old/", "--exclude", "*_spec.lua", "s/a_spec.lua" }] = "b tools/make a_spec ",
    } do
      local result, folder = test(contents, "s", "--list", "--jobs", "1", table.unpack(words))
      assert.same({ 0, wanted }, { result.status, files.read(folder .. "/ran") })
    end
    local none = test(contents, "s", "--pattern=z")
    expect.contains("found no scene that matches --pattern in s", none.stderr)
  end)
end)

describe("the root folder and the home folder", function()
  it("are refused before anything runs", function()
    local mark = "io.open('ran', 'w'):close()\n"
    local folder = files.temp_dir { ["me/a.lua"] = mark, ["me/s/b.lua"] = mark .. passing "b" }
    local home = { cwd = folder .. "/me", env = { HOME = folder .. "/me/" } }
    assert(require("luv").fs_symlink("me", folder .. "/link"))
    for given, reason in pairs { ["."] = "is", ["s/.."] = "is", ["../link/"] = "is",
      [".."] = "holds" } do
      local result = build.albedo({ "test", "s", given, "--list" }, home)
      assert.equal(2, result.status)
      expect.contains(("%s %s your home folder"):format(given, reason), result.stderr)
    end
    assert.is_false(files.exists(folder .. "/me/ran"))
    assert.equal(0, build.albedo({ "test", "s", "a.lua" }, home).status)
  end)

  -- Only the function is asked: were it wrong, the command would execute the whole disk.
  it("include the root under any name", function()
    local refusal = require("albedo.test.discover").refusal
    for _, given in ipairs { "/", "//", "/usr/.." } do
      expect.contains(given .. " is the root folder", refusal(given))
    end
    assert.is_nil(refusal(files.temp_dir()))
  end)
end)

describe("albedo test --tags", function()
  it("chooses by whole tags, of a scene or its blocks", function()
    local folder = files.temp_dir { ["a.lua"] = "describe('#mesh', function()\n" .. passing "a"
      .. passing "b #slow" .. "end)\n" .. passing "c #slower" .. passing "d (#slow)" }
    for words, wanted in pairs {
      [{ "--tags", "slow" }] = { "#mesh b #slow", "d (#slow)" },
      [{ "--tags=slower, #mesh", "--exclude-tags=slow" }] = { "#mesh a", "c #slower" },
      [{ "--exclude-tags", "mesh", "--exclude-tags", "slower" }] = { "d (#slow)" },
    } do
      assert.same(wanted, passed(driver.run_in(folder, "a.lua", table.unpack(words))))
    end
  end)
end)

describe("albedo test --repeat", function()
  local text = "scene('draws', function(s) assert(s:random().seed ~= 6, 'unlucky') end)"

  it("runs each scene with each seed, and the rerun command has the one that failed", function()
    local result, folder = test({ ["a.lua"] = text }, "a.lua", "--repeat", "3", "--seed", "5")
    assert.same({ "draws [seed=5]", "draws [seed=7]" }, passed(result))
    expect.contains("FAIL draws [seed=6] (a.lua:1)", result.stdout)
    expect.contains("replay:  albedo-out/a.draws-seed-6.", result.stdout)
    local again = driver.script(folder, result.stdout:match "rerun: +([^\n]+)")
    expect.contains("unlucky", again.stdout)
    expect.contains("0 passed, 1 failed", again.stdout)
  end)

  it("counts from 1, and its repeats are dealt to shards", function()
    local folder, names = files.temp_dir { ["a.lua"] = text }, {}
    for i = 1, 2 do
      local result = driver.run_in(folder, "a.lua", "--repeat=2", "--shard", i .. "/2")
      names[i] = table.concat(passed(result))
    end
    table.sort(names)
    assert.same({ "draws [seed=1]", "draws [seed=2]" }, names)
  end)
end)

describe("albedo test --strict", function()
  it("fails a skip, in a run and in a merge", function()
    local contents = { ["a.lua"] = passing "a" .. "scene('b', function() pending 'no rays' end)" }
    local result, folder = test(contents, "a.lua", "--shard", "1/1", "--junit", "a.xml")
    assert.equal(0, result.status)
    for _, words in ipairs { { "a.lua" }, { "--merge", "a.xml" } } do
      result = driver.run_in(folder, "--strict", table.unpack(words))
      assert.equal(1, result.status)
      assert.matches("skipped, which %-%-strict forbids: [^\n]*no rays", result.stdout)
    end
  end)
end)
