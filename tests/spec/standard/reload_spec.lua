local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local reloading = require "tests.spec.support.reloading"
local shell = require "tests.spec.support.shell"

describe("native reload of C++", function()
  local folder
  local NAMES = " short axe bow cap dice egg fan gem "

  setup(function()
    folder = reloading.prepare((reloading.sources["host.c"]:gsub("if %(code%) code%b();", [[
      alb_value root = alb_find_root(registry, "world");
      if (alb_call(registry, "world_step", &root, 1, NULL, &error)) puts(error.message);]])))
    for version = 1, 3 do
      shell.check(shell.join({ build.command, "build", "game", "tests/fixtures/cxx/stock/game.hpp",
        "tests/fixtures/cxx/stock/game.cpp", "-o", folder .. "/" .. version,
        "--", "-std=c++17", "-O0", "-DVERSION=" .. version }, build.flags))
    end
  end)

  it("carries strings, containers, smart pointers and virtual tables", function()
    local result = reloading.play(folder, "1/game.so", "2/game.so")
    assert.equal("", result.stderr)
    assert.equal("1" .. NAMES .. "1 1 11 1000\n12" .. NAMES .. "new3 1 2 22 1000\n", result.stdout)
  end)

  it("puts everything back when the last container does not fit", function()
    local result = reloading.play(folder, "1/game.so", "3/game.so", "2/game.so")
    expect.contains("World.scores: ", result.stderr)
    expect.contains("\n11" .. NAMES .. "1 2 11 1000\n112" .. NAMES .. "new3 1 3 22", result.stdout)
  end)

  it("refuses a lambda of the old library", function()
    local result = reloading.play(folder, "2/game.so", "1/game.so")
    expect.contains("World.hook holds a std::function of the old library", result.stderr)
    expect.contains("\n22" .. NAMES, result.stdout)
  end)
end)
