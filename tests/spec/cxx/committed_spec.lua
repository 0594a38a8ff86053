-- A descriptor that an earlier generator wrote, compiled with today's headers.
local build = require "tests.spec.support.build"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"
local albedo = require "albedo"

describe("C++ that was generated for version 2, with no packed entries", function()
  it("compiles and loads", function()
    local folder = files.temp_dir()
    shell.check(shell.join({ "c++", "-shared", "-fPIC", "-Wall", "-Wextra", "-Werror",
      "-I" .. build.dir .. "/include", "tests/fixtures/cxx/version2/early_reflect.cpp",
      "-DALB_ENTRY_OPEN=luaopen_early", "-DALB_ENTRY_DESCRIPTOR=early_reflect",
      ('-DALB_ENTRY_LIBRARY="%s/lib/albedo.so"'):format(build.dir),
      "-xc", build.dir .. "/share/albedo/module_entry.c", "-o", folder .. "/early.so" },
      build.lua_flags(), build.flags))
    package.cpath = folder .. "/?.so;" .. package.cpath
    local Greeter = require "early".Greeter
    assert.equal(5, Greeter(Greeter { name = "four" }):length(1))
    assert.equal(6, albedo.subclass(Greeter, { times = function() return 2 end })():length())
  end)
end)
