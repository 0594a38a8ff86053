-- From Bullet's unedited main header to a module, with no rules, against SWIG.
local lfs = require "lfs"
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local SAME_COMPILER = { env = { CC = "cc", CXX = "c++", CCACHE_DISABLE = "1" } } -- as SWIG gets

local albedo = assert(package.searchpath("meter", package.cpath)):gsub("bench/[^/]*$", "bin/albedo")
local folder = shell.check { "mktemp", "-d" }.stdout:sub(1, -2)
local _ <close> = setmetatable({}, { __close = function() shell.run { "rm", "-rf", folder } end })

local function flags(what, package)
  local words = {}
  for word in shell.check { "pkg-config", what, package }.stdout:gmatch "%S+" do
    table.insert(words, word)
  end
  return words
end

-- The CPU seconds of a command and all that it starts.
local function cost(...)
  local output = shell.check(shell.join({ "time", "-f", "%U %S" }, ...), SAME_COMPILER)
  local user, system = output.stderr:match "(%S+) (%S+)%s*$"
  return user + system
end

-- It strips a copy, since the module may be loaded.
local function stripped_kb(name)
  local copy = folder .. "/stripped.so"
  shell.check { "strip", "-o", copy, ("%s/%s.so"):format(folder, name) }
  return lfs.attributes(copy, "size") / 1000
end

local function by_albedo(name, ...)
  local seconds = cost { albedo, "build", name, "btBulletDynamicsCommon.h", "--lang", "c++",
    "--pkg", "bullet", "-o", folder, ... }
  local bullet = assert(package.loadlib(("%s/%s.so"):format(folder, name), "luaopen_" .. name))()
  assert(bullet.btVector3(3, 4, 0):length() == 5)
  return { seconds, stripped_kb(name) }
end

-- SWIG's module is not loaded, since it needs symbols that Bullet never defines.
local function by_swig()
  local wrapper, includes = folder .. "/bullet_swig.cpp", flags("--cflags", "bullet")
  local generating = cost({ "swig", "-c++", "-lua", "-includeall", "-ignoremissing" }, includes,
    { "-o", wrapper, "tests/bench/cxx/bullet_swig.i" })
  local compiling = cost({ "c++", "-O2", "-fPIC", "-shared", "-w", wrapper },
    includes, flags("--cflags", "lua5.4"), { "-o", folder .. "/bullet_swig.so" })
  return { generating + compiling, stripped_kb "bullet_swig" }
end

-- Albedo runs before and after SWIG, so a machine whose speed drifts favours neither.
local ours, swig, again = by_albedo "bullet", by_swig(), by_albedo "again"
ours[1] = (ours[1] + again[1]) / 2
report.table("Binding Bullet at -O2", { "CPU seconds", "stripped kB" })
report.row("Albedo", ours)
report.row("with all inlining", by_albedo("inlined", "--", "-O2"))
report.row("SWIG", swig)
report.at_most("time to generate and compile, Albedo / SWIG", ours[1] / swig[1], 1 / 3)
report.at_most("stripped size, Albedo / SWIG", ours[2] / swig[2], 0.5)
