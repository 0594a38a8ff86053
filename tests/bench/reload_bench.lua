-- Native reload of objects whose layout changes, against the time to compile their library.
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local SOURCES = "tests/fixtures/reload/versions/"
local UNCACHED = { env = { CC = "cc", CCACHE_DISABLE = "1" } }

local build = assert(package.searchpath("meter", package.cpath)):gsub("bench/[^/]*$", "")
local folder = shell.check { "mktemp", "-d" }.stdout:sub(1, -2)
local _ <close> = setmetatable({}, { __close = function() shell.run { "rm", "-rf", folder } end })

-- The CPU milliseconds of a command and all that it starts.
local function cost(argv)
  local output = shell.check(shell.join({ "time", "-f", "%U %S" }, argv), UNCACHED)
  local user, system = output.stderr:match "(%S+) (%S+)%s*$"
  return 1000 * (user + system)
end

-- By `albedo build`; and by the compiler alone, given the generated file.
local function compile(version)
  local whole = cost { build .. "bin/albedo", "build", "game", SOURCES .. "game.h",
    SOURCES .. "game.c", "-o", folder, "--", "-D" .. version }
  return whole, cost { "cc", "-O2", "-shared", "-fPIC", "-D" .. version, "-I" .. build .. "include",
    SOURCES .. "game.c", folder .. "/game_reflect.c", "-o", ("%s/%s.so"):format(folder, version) }
end

-- The milliseconds of each reload, and the bytes in use after each.
local function reloads(ships, count, holds)
  local host = build .. "bench/reload_host"
  local output = shell.check { host, folder, ships, count, holds and 1 or 0 }
  local times, bytes = {}, {}
  for seconds, used in output.stdout:gmatch "(%S+) (%d+)" do
    table.insert(times, 1000 * seconds)
    table.insert(bytes, tonumber(used))
  end
  return times, bytes
end

-- The median of the reloads that add fields, from `first` to `last`.
local function median(times, first, last)
  local picked = {}
  for i = first, last, 2 do table.insert(picked, times[i]) end
  table.sort(picked)
  return picked[(#picked + 1) // 2]
end

local whole, compiler = compile "ONE"
local whole_again, compiler_again = compile "TWO"
whole, compiler = math.min(whole, whole_again), math.min(compiler, compiler_again)

local function reload(ships, holds) return median(reloads(ships, 9, holds), 1, 9) end
local plain = { reload(1000), reload(10000), reload(100000) }
local held = { reload(1000, true), reload(10000, true), reload(100000, true) }
local times, bytes = reloads(100, 200, true)

report.table("Native reload, CPU ms (each object has an array that moves too)",
  { "1,000", "10,000", "100,000" })
report.row("reload", plain, "%.1f")
report.row("each held by Lua", held, "%.1f")
report.table("Compiling the library, CPU ms", { "albedo build", "cc alone" })
report.row("compile", { whole, compiler })
print(("\nKept for each reload: %.1f KB"):format((bytes[200] - bytes[20]) / 180 / 1000))
report.at_most("reload of 10,000 objects / cc alone", plain[2] / compiler, 1)
report.at_most("the same, each held by Lua", held[2] / compiler, 1)
report.at_most("the last 20 of 200 reloads / the first 20",
  median(times, 181, 200) / median(times, 1, 20), 1.5)
