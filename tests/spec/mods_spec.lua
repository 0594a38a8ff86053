-- The manual's game and mods, built and run as a reader would.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local function blocks(page, language)
  local found = {}
  for code in files.read(page):gmatch("```" .. language .. "\n(.-)```") do
    found[#found + 1] = code
  end
  return found
end

--- The first Lua example of docs/mods.md that contains `text`.
local function example(text)
  for _, code in ipairs(blocks("docs/mods.md", "lua")) do
    if code:find(text, 1, true) then return code end
  end
  error("docs/mods.md has no example with " .. text)
end

describe("the manual's game", function()
  local program

  local function play(mods)
    local folder = files.temp_dir(mods)
    return shell.run({ program }, { cwd = folder })
  end

  setup(function()
    local sources = blocks("docs/mod-host.md", "c")
    local folder = files.temp_dir { ["game.h"] = sources[1], ["main.c"] = sources[2] }
    assert.equal(0, build.albedo({ "gen", "game", "game.h" }, { cwd = folder }).status)
    program = folder .. "/game"
    shell.check(shell.join({ "cc", "-std=c11", "-Wall", "-Werror", "-Iinclude", folder .. "/main.c",
      folder .. "/game_reflect.c", "-o", program, build.dir .. "/lib/libalbedo.a",
      "-lffi", "-lxxhash", "-lm", "-ldl", "-pthread" }, build.lua_flags(), build.flags))
  end)

  it("runs the first mod", function()
    assert.same({ status = 0, stderr = "",
      stdout = "[easy] hits so far:\t1\n[easy] hits so far:\t3\nhp 80, x 4\n",
    }, play { ["mods/easy/init.lua"] = example "mod.override" })
  end)

  it("runs the other examples, and goes on without the one that spawns", function()
    local result = play {
      ["mods/a/init.lua"] = example "boss.think = nil", ["mods/b/init.lua"] = example "mod.spawn",
      ["mods/c/init.lua"] = example "mod.state.due",
      ["mods/c/mod.conf"] = blocks("docs/mods.md", "ini")[1],
      ["mods/effects/init.lua"] = "", ["mods/weapons/init.lua"] = "",
      ["mods/weapons/mod.conf"] = "version = 2",
    }
    assert.equal("hp 60, x 2\n", result.stdout)
    assert.matches("^b: b/init.lua:4: mod.spawn: this game does not let mods spawn", result.stderr)
    assert.equal(1, select(2, result.stderr:gsub("stack traceback", "")))
  end)

  it("runs the patch", function()
    assert.equal("hp 10, x 2\n", play { ["mods/a/init.lua"] = example "mod.patch" }.stdout)
  end)

  it("has the functions that the stubs and the manual name", function()
    local result = play { ["mods/a/init.lua"] = [[
      for name, value in pairs(mod) do if type(value) == "function" then print(name) end end]] }
    local names, stubbed, manual = {}, {}, files.read "docs/mods.md"
    for name in result.stdout:gmatch "%[a%] (%w+)" do
      names[name] = manual:find("`" .. name .. "(", 1, true) ~= nil
    end
    for name in files.read("scripts/albedo/stubs/mod.d.lua"):gmatch "\nfunction mod%.(%w+)" do
      stubbed[name] = true
    end
    assert.is_true(names.on)
    assert.same(stubbed, names)
  end)
end)
