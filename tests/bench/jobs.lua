-- Runs jobs. A job is a script, run in a process of its own as `lua5.4 SCRIPT MEASURE ARG...`,
-- that takes that measure (see measure.lua) of each of its steps.
-- jobs.MEASURE(script, args) returns a list with a figure for each step.
local shell = require "tests.spec.support.shell"

local jobs = {}

local SAMPLES = math.tointeger(os.getenv "BENCH_SAMPLES") or 3
local MAX_SECONDS = 30 -- for a job outside callgrind

local function command(measure, script, args)
  return shell.join({ "lua5.4", script, measure }, args)
end

local function numbers(text, pattern)
  local list = {}
  for number in text:gmatch(pattern) do table.insert(list, tonumber(number)) end
  return list
end

-- `setting` is for the job's environment. One that runs out of time ends with status 124.
local function run(measure, script, args, setting)
  local prefix = { "timeout", MAX_SECONDS, "env", setting }
  return numbers(shell.check(shell.join(prefix, command(measure, script, args))).stdout, "%S+")
end

function jobs.seconds(script, args) return run("seconds", script, args) end

function jobs.cpu_seconds(script, args) return run("cpu_seconds", script, args) end

function jobs.allocations(script, args)
  local meter = assert(package.searchpath("meter", package.cpath))
  return run("allocations", script, args, "LD_PRELOAD=" .. meter)
end

function jobs.bytes(script, args)
  -- Freed blocks in malloc's thread cache would count as in use.
  return run("bytes", script, args, "GLIBC_TUNABLES=glibc.malloc.tcache_count=0")
end

-- Starts the job under callgrind, and returns a function that waits for its counts.
local function start_counting(sample, script, args)
  local profile = os.tmpname()
  local words = shell.join({
    -- Lua's hash seed comes from the stack's address, which a longer environment moves.
    "env", "BENCH_PADDING=" .. ("x"):rep(sample * 64),
    "valgrind", "--quiet", "--tool=callgrind", "--callgrind-out-file=" .. profile,
    "--toggle-collect=meter_counted", "--dump-after=meter_counted", "--combine-dumps=yes",
  }, command("instructions", script, args))
  for i, word in ipairs(words) do words[i] = shell.quote(word) end
  local pipe = assert(io.popen(table.concat(words, " ") .. " 2>&1"))
  return function()
    local output, succeeded = pipe:read "a", pipe:close()
    local file <close> = assert(io.open(profile))
    os.remove(profile)
    if not succeeded then error(("%s failed:\n%s"):format(script, output), 0) end
    local counts = numbers(file:read "a", "\nsummary: (%d+)")
    table.remove(counts) -- the dump at exit
    return counts
  end
end

--- Each figure is the median of several processes, since Lua's hash seed moves it a few percent.
function jobs.instructions(script, args)
  local samples, medians = {}, {}
  for i = 1, SAMPLES do samples[i] = start_counting(i, script, args) end
  for i, wait in ipairs(samples) do samples[i] = wait() end
  for step in ipairs(samples[1]) do
    local counts = {}
    for i, sample in ipairs(samples) do counts[i] = sample[step] end
    table.sort(counts)
    medians[step] = counts[(SAMPLES + 1) // 2]
  end
  return medians
end

return jobs
