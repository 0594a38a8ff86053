-- A library's debug information gives what its headers give.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

-- The sizes, offsets and values in a dump, without the annotations and comments after them.
local function layouts(dump)
  local found = {}
  for line in dump:gmatch "[^\n]+" do
    local name, layout = line:match "^([%w_.]+): (size %d+ align %d+)"
    if not name then name, layout = line:match "^([%w_]+%.[%w_.]+): .- (@[%d.:]+)" end
    if not name then name, layout = line:match "^([%w_]+%.[%w_.]+) (= %-?%d+)" end
    if name and not layout:find "^size 0 " then found[name] = layout end
  end
  return found
end

-- Debug information lacks a type that no code uses, but has every member of those that it has.
local function compare(from_headers, from_library)
  local count = 0
  for name, layout in pairs(from_headers) do
    if from_library[name:match "^[%w_]+"] then
      assert.equal(name .. " " .. layout, name .. " " .. tostring(from_library[name]))
      count = count + 1
    end
  end
  return count
end

local function paths(folder, pattern)
  local list = {}
  for i, name in ipairs(files.list(folder, pattern)) do
    list[i] = ("%s/%s/%s"):format(files.root, folder, name)
  end
  return list
end

describe("the sandbox, bound from its debug information,", function()
  local game = project.new ""

  setup(function()
    local packages = {}
    local flags = shell.check { "pkg-config", "--cflags", "--libs", "ode", "qhull_r" }.stdout
    for flag in flags:gmatch "%S+" do table.insert(packages, flag) end
    game:library({ "cc", "-g3", "-I" .. files.root },
      shell.join(paths("samples/sandbox", "%.c$"), packages, { "-lm" }))
    local result = game:albedo { "build", "sandbox", "--debug-info", "libgame.so", "--rules",
      files.root .. "/tests/fixtures/debug_info/sandbox_rules.lua", "--", "-O0" }
    assert.equal(0, result.status, result.stderr)
  end)

  it("passes the sample scenes", function()
    -- Only debug information has this macro, which is in one of the sandbox's C files.
    files.write(game.folder .. "/engine.lua",
      'assert(require "sandbox".MIN_SLIP)\nreturn require "albedo.scene.sandbox"')
    local result = game:albedo { "test", "--engine", "engine.lua", files.root .. "/samples/scenes" }
    assert.equal(0, result.status, result.stdout .. result.stderr)
  end)

  it("has the layouts that its headers give", function()
    local stock = project.new ""
    shell.check { "cp", build.dir .. "/lib/albedo/sandbox.so", stock.folder }
    local from_headers, total = layouts(stock:registered "sandbox"), 0
    for _ in pairs(from_headers) do total = total + 1 end
    assert.equal(total, compare(from_headers, layouts(game:registered "sandbox")))
  end)
end)

describe("both routes give the same layouts for the fixture", function()
  for i, fixture in ipairs { "bind/values", "bind/owners", "bind/studio", "inspect/gallery",
    "serial/saving", "debug_info/kinds" } do
    it(fixture, function()
      local folder, game = "tests/fixtures/" .. fixture, project.new ""
      local headers, sources = paths(folder, "%.h$"), paths(folder, "%.c$")
      local compiler = i % 2 == 0 and "clang" or "gcc"
      game:library({ compiler, "-g", "-fno-eliminate-unused-debug-types", "-I" .. files.root },
        sources)
      -- Without ALB(...), nothing is renamed or skipped.
      local result = game:albedo(shell.join({ "build", "game" }, headers,
        { "--", "-O0", "-I" .. files.root, "-DALBEDO_ANNOTATE_H", "-DALB(...)=", "libgame.so",
          "-Wl,-rpath,$ORIGIN" }))
      assert.equal(0, result.status, result.stderr)
      local from_headers = layouts(game:registered "game")
      result = game:recover()
      assert.equal(0, result.status, result.stderr)
      assert.is_true(compare(from_headers, layouts(game:registered "game")) >= 20)
    end)
  end
end)
