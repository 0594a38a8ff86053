-- Runs cases on peers. A group of cases is cases/GROUP.lua, and a task is "PEER:GROUP:CASE".
local jobs = require "tests.bench.jobs"

local workload = {}

-- Enough for each of `frame`'s 1,000 bodies to be used twenty times in the warm-up.
local COUNTED_ITERATIONS = 20000
local TIMED_ITERATIONS = 200000
local ROUNDS = math.tointeger(os.getenv "BENCH_ROUNDS") or 9

--- Sets a task up and warms it up. Returns a function that makes `n` iterations.
function workload.prepare(task, n)
  local peer, group, case = task:match "^(.-):(.-):(.*)$"
  local m = require(peer)
  -- The floor looks up no key, so it is told beforehand what indexing should give.
  local function new_body(gives)
    if peer == "floor" then return m.Body(gives) end
    return m.Body()
  end
  local prepare_case = rawget(m, "prepare_case") -- A peer may run its cases in another state.
  local run = prepare_case and prepare_case(group, case, n)
    or require("tests.bench.cases." .. group)[case](m, n, new_body)
  collectgarbage()
  run()
  return run
end

-- Gives `measure` the list of tasks, and sorts its figures into { [peer] = { one for each case } }.
local function per_iteration(measure, n, peers, group, cases)
  local tasks, results = {}, {}
  for _, peer in ipairs(peers) do
    for _, case in ipairs(cases) do table.insert(tasks, ("%s:%s:%s"):format(peer, group, case)) end
  end
  local figures = measure(tasks, n)
  for p, peer in ipairs(peers) do
    results[peer] = {}
    for c in ipairs(cases) do results[peer][c] = figures[(p - 1) * #cases + c] / n end
  end
  return results
end

local function in_job(measure)
  return function(tasks, n) return measure("tests/bench/work.lua", { n, table.unpack(tasks) }) end
end

-- Each round runs every task once, so that a slow spell of the machine falls on all peers.
local function best_nanoseconds(tasks, n)
  local runs, best = {}, {}
  for i, task in ipairs(tasks) do runs[i], best[i] = workload.prepare(task, n), math.huge end
  for _ = 1, ROUNDS do
    for i, run in ipairs(runs) do
      collectgarbage()
      local start = os.clock()
      run()
      best[i] = math.min(best[i], (os.clock() - start) * 1e9)
    end
  end
  return best
end

-- These take a list of peers, a group and a list of its cases.
function workload.instructions(...)
  return per_iteration(in_job(jobs.instructions), COUNTED_ITERATIONS, ...)
end

function workload.allocations(...)
  return per_iteration(in_job(jobs.allocations), COUNTED_ITERATIONS, ...)
end

function workload.nanoseconds(...) return per_iteration(best_nanoseconds, TIMED_ITERATIONS, ...) end

-- These take a list of tasks. Each task gets a process of its own, so that its collector meets no
-- other task's objects.
local function apart(measure, n, tasks)
  local figures = {}
  for i, task in ipairs(tasks) do figures[i] = in_job(measure)({ task }, n)[1] / n end
  return figures
end

function workload.instructions_apart(tasks)
  return apart(jobs.instructions, COUNTED_ITERATIONS, tasks)
end

function workload.nanoseconds_apart(tasks)
  local best = {}
  for _ = 1, ROUNDS do
    for i, seconds in ipairs(apart(jobs.cpu_seconds, TIMED_ITERATIONS, tasks)) do
      best[i] = math.min(best[i] or math.huge, seconds * 1e9)
    end
  end
  return best
end

return workload
