-- Debian has no premake5, so its helper runs here on stand-ins, and make runs the rules it gives.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local function flatten(list, into)
  into = into or {}
  for _, item in ipairs(list) do
    if type(item) == "table" then flatten(item, into) else table.insert(into, item) end
  end
  return into
end

local function ignore() end

--- The rules for the makefile, and the source that the project gets.
local function generate(options, project_language)
  local premake, source = {}, nil
  local environment = setmetatable({
    premake = premake,
    project = function() return { language = project_language } end,
    includedirs = ignore,
    makesettings = ignore,
    files = function(list) source = list[1] end,
    io = { readfile = function() return "Requires: lua5.4" end },
    os = { isfile = function() return true end },
    path = {
      getabsolute = function(name) return name == "../.." and build.dir or name end,
      getextension = function(name) return name:match "%.[^.]*$" end,
      isabsolute = ignore,
      join = function(...) return table.concat({ ... }, "/") end,
    },
    table = setmetatable({
      flatten = flatten,
      join = function(...) return flatten { ... } end,
      merge = function(base, more) return require "pl.tablex".union(base, more) end,
      contains = function(list, item) return require "pl.tablex".find(list, item) ~= nil end,
      translate = function(list, change) return require "pl.tablex".imap(change, list) end,
    }, { __index = table }),
  }, { __index = _G })
  assert(loadfile("packaging/premake.lua", "t", environment))().generate(options)
  return premake.albedo_rules[1] { name = "game" }, source
end

describe("premake's albedo.generate", function()
  for _, case in ipairs {
    { header = "game.h", source = "out/game_reflect.c", seen = "for_c" },
    { header = "game.hpp", source = "out/game_reflect.cpp", seen = "for_cxx" },
    { header = "game.hpp", project = "C", source = "out/game_reflect.c", seen = "for_c" },
    { header = "game.h", language = "C++", source = "out/game_reflect.cpp", seen = "for_cxx" },
  } do
    it(("makes %s of %s"):format(case.source, case.header), function()
      local rules, source = generate({ name = "game", headers = case.header, folder = "out",
        language = case.language }, case.project)
      assert.equal(case.source, source)
      local folder = files.temp_dir { Makefile = rules .. "\n", [case.header] = "int NAME(int);\n" }
      shell.check({ "make", "prebuild", "ALL_CFLAGS=-DNAME=for_c", "ALL_CXXFLAGS=-DNAME=for_cxx" },
        { cwd = folder })
      expect.contains(('"%s"'):format(case.seen), files.read(folder .. "/" .. source))
    end)
  end
end)
