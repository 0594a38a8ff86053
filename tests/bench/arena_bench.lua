-- A frame of the sample game: plain, with an idle inspector, and with the shipped mods.
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local arena = assert(package.searchpath("meter", package.cpath)):match "(.*)/" .. "/../bin/arena"
local COUNTED_FRAMES, TIMED_FRAMES, ROUNDS = 3000, 20000, 7

local NAMES = { "plain", "inspector", "mods", "plain again" }
-- --inspect also looks for changed files, every 1,000 frames.
-- The last shows how far two equal runs differ.
local OPTIONS = { {}, { "--inspect", "--fast" }, { "--mods", "samples/arena/mods" }, {} }

local function command(options, frames)
  return shell.join({ arena, "--frames", frames }, options)
end

--- Of every thread.
local function instructions(options, frames)
  local counter = { "valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null" }
  local log = shell.check(shell.join(counter, command(options, frames))).stderr
  return tonumber(log:match "Collected : (%d+)")
end

local core = shell.check { "grep", "Cpus_allowed_list", "/proc/self/status" }.stdout:match "%d+"

--- Of the CPU, the system's share too, for each of OPTIONS. They run at once and on one core, so
--- that whatever disturbs one disturbs all.
local function seconds(frames)
  local timer = { "bash", "-c", 'TIMEFORMAT="%3U %3S"; time "$@"', "bash", "taskset", "-c", core }
  local pipes, figures = {}, {}
  for i, options in ipairs(OPTIONS) do
    local words = shell.join(timer, command(options, frames))
    for j, word in ipairs(words) do words[j] = shell.quote(word) end
    pipes[i] = assert(io.popen(table.concat(words, " ") .. " 2>&1 >/dev/null"))
  end
  for i, pipe in ipairs(pipes) do
    local output = pipe:read "a"
    assert(pipe:close(), output)
    local user, system = output:match "(%S+) (%S+)\n$"
    figures[i] = user + system
  end
  return figures
end

local function median(rounds, column)
  local values = {}
  for i, round in ipairs(rounds) do values[i] = round[column] end
  table.sort(values)
  return values[(#values + 1) // 2]
end

local times, ratios = {}, {}
for round = 1, ROUNDS do
  local whole, start = seconds(TIMED_FRAMES), seconds(0)
  times[round], ratios[round] = {}, {}
  for i in ipairs(OPTIONS) do
    times[round][i] = (whole[i] - start[i]) / TIMED_FRAMES * 1e6
    ratios[round][i] = times[round][i] / times[round][1]
  end
end

local counts, microseconds, added = {}, {}, {}
for i, options in ipairs(OPTIONS) do
  counts[i] = (instructions(options, COUNTED_FRAMES) - instructions(options, 0)) / COUNTED_FRAMES
  microseconds[i], added[i] = median(times, i), 100 * (median(ratios, i) - 1)
end

report.table("A frame of arena", NAMES)
report.row("instructions", counts)
report.row("CPU microseconds", microseconds, "%.2f")
report.row("% more time", added, "%.2f")
report.at_most("an idle inspector adds, % of instructions", 100 * (counts[2] / counts[1] - 1), 1)
report.at_most("an idle inspector adds, % of time", added[2], 1)
