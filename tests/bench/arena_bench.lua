-- A frame of the sample game: plain, with an idle inspector, and with the shipped mods.
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local arena = assert(package.searchpath("meter", package.cpath)):match "(.*)/" .. "/../bin/arena"
local COUNTED_FRAMES, TIMED_FRAMES, ROUNDS = 4000, 20000, 9

local NAMES = { "plain", "inspector", "mods" }
-- --inspect also looks for changed files, sixty times a second.
local OPTIONS = { {}, { "--inspect", "--fast" }, { "--mods", "samples/arena/mods" } }

local function command(options, frames)
  return shell.join({ arena, "--frames", frames }, options)
end

--- Of every thread.
local function instructions(options, frames)
  local counter = { "valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null" }
  local log = shell.check(shell.join(counter, command(options, frames))).stderr
  return tonumber(log:match "Collected : (%d+)")
end

--- Of the CPU, the system's share too.
local function seconds(options, frames)
  local timer = { "bash", "-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash" }
  local user, system = shell.check(shell.join(timer, command(options, frames))).stderr
    :match "(%S+) (%S+)\n$"
  return user + system
end

local counts, times, starts = {}, {}, {}
for i, options in ipairs(OPTIONS) do
  counts[i] = (instructions(options, COUNTED_FRAMES) - instructions(options, 0)) / COUNTED_FRAMES
end
for _ = 1, ROUNDS do
  for i, options in ipairs(OPTIONS) do
    times[i] = math.min(times[i] or math.huge, seconds(options, TIMED_FRAMES))
    starts[i] = math.min(starts[i] or math.huge, seconds(options, 0))
  end
end
for i in ipairs(times) do times[i] = (times[i] - starts[i]) / TIMED_FRAMES * 1e6 end

report.table("A frame of arena", NAMES)
report.row("instructions", counts)
report.row("CPU microseconds", times, "%.2f")
report.at_most("an idle inspector adds, % of instructions", 100 * (counts[2] / counts[1] - 1), 1)
report.at_most("an idle inspector adds, % of time", 100 * (times[2] / times[1] - 1), 1)
