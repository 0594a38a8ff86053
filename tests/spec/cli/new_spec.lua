-- `albedo new`. tests/spec/docs/tutorials_spec.lua builds and runs the projects.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local json = require "dkjson"

local function new(folder, ...) return build.albedo({ "new", ... }, { cwd = folder }) end

describe("albedo new", function()
  for _, kind in ipairs { "script", "cpp", "physics", "mods" } do
    it("writes a Makefile and editor settings for " .. kind, function()
      local folder = files.temp_dir()
      assert.equal(0, new(folder, kind, "my games/first").status)
      local project = folder .. "/my games/first"
      expect.contains("\ntest:", files.read(project .. "/Makefile"))
      assert.same({}, files.list(project, "%.in$"))
      local library = json.decode(files.read(project .. "/.luarc.json"))["workspace.library"][1]
      assert.is_true(files.exists(library .. "/lua/albedo/stubs/scene.d.lua"))
    end)
  end

  it("writes into a new repository, but replaces nothing", function()
    local folder = files.temp_dir { ["a/.git/HEAD"] = "", ["b/game.h"] = "mine", c = "" }
    assert.equal(0, new(folder, "script", "a").status)
    local result = new(folder, "script", "b")
    assert.same({ 1, "albedo new: b is not empty: it has game.h\n" },
      { result.status, result.stderr })
    assert.same({ "game.h" }, files.list(folder .. "/b"))
    expect.contains("c is not a folder", new(folder, "script", "c").stderr)
    expect.contains("cannot write c/d/", new(folder, "script", "c/d").stderr)
  end)

  it("lists the kinds after wrong usage", function()
    local folder = files.temp_dir()
    for _, args in ipairs { {}, { "script" }, { "../script", "a" }, { "script", "a", "-f" } } do
      local result = new(folder, table.unpack(args))
      assert.equal(2, result.status)
      expect.contains("  physics ", result.stderr)
    end
    assert.same({}, files.list(folder))
    expect.contains("usage: albedo new", new(folder, "--help").stdout)
  end)
end)
