-- Loading all of SDL2 through Albedo, against SWIG's module of the same header.
local jobs = require "tests.bench.jobs"
local report = require "tests.bench.report"

local JOB, ROUNDS = "tests/bench/load/job.lua", 15
local PEERS = { "albedo", "swig" }

-- Each of these gives { [peer] = { load, first use } }.
local function for_each_peer(run, where)
  local results = {}
  for _, peer in ipairs(PEERS) do results[peer] = run(JOB, { peer, where }) end
  return results
end

local function best_microseconds(where)
  local best = { albedo = { math.huge, math.huge }, swig = { math.huge, math.huge } }
  for _ = 1, ROUNDS do
    for peer, steps in pairs(for_each_peer(jobs.seconds, where)) do
      for i, seconds in ipairs(steps) do best[peer][i] = math.min(best[peer][i], seconds * 1e6) end
    end
  end
  return best
end

local function compare(title, where)
  local columns = { "instructions", "microseconds", "bytes" }
  local results = {
    for_each_peer(jobs.instructions, where), best_microseconds(where),
    for_each_peer(jobs.bytes, where),
  }
  local function figures(peer, step)
    return { results[1][peer][step], results[2][peer][step], results[3][peer][step] }
  end

  report.table("Loading SDL2: " .. title, columns)
  report.row("Albedo", figures("albedo", 1))
  report.row("  first use", figures("albedo", 2))
  report.row("SWIG", figures("swig", 1))
  report.row("  first use", figures("swig", 2))
  for i, ratio in ipairs(report.ratios(figures("albedo", 1), figures("swig", 1))) do
    report.at_most(("%s, Albedo / SWIG"):format(columns[i]), ratio, 1)
  end
end

compare("a stock require in a fresh process", "process")
compare("a new state in a process that has the module", "state")
