-- Loading all of SDL2 through Albedo, against SWIG's module of the same header.
local jobs = require "tests.bench.jobs"
local report = require "tests.bench.report"

local JOB, ROUNDS = "tests/bench/load/job.lua", 15
local PEERS = { "albedo", "swig" }
local NAMES = { albedo = "Albedo", swig = "SWIG" }

-- Each of these gives { [peer] = { load, some names, every name } }.
local function for_each_peer(run, where)
  local results = {}
  for _, peer in ipairs(PEERS) do results[peer] = run(JOB, { peer, where }) end
  return results
end

local function best_microseconds(where)
  local best = { albedo = {}, swig = {} }
  for _ = 1, ROUNDS do
    for peer, steps in pairs(for_each_peer(jobs.seconds, where)) do
      for i, seconds in ipairs(steps) do
        best[peer][i] = math.min(best[peer][i] or math.huge, seconds * 1e6)
      end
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
  -- The totals up to and including a step.
  local function figures(peer, last_step)
    local totals = { 0, 0, 0 }
    for step = 1, last_step do
      for i, result in ipairs(results) do totals[i] = totals[i] + result[peer][step] end
    end
    return totals
  end

  report.table("Loading SDL2: " .. title, columns)
  for _, peer in ipairs(PEERS) do
    for step, label in ipairs { NAMES[peer], "  with some names", "  with every name" } do
      report.row(label, figures(peer, step))
    end
  end
  for step, label in ipairs { "%s, Albedo / SWIG", "%s with some names, Albedo / SWIG" } do
    for i, ratio in ipairs(report.ratios(figures("albedo", step), figures("swig", step))) do
      report.at_most(label:format(columns[i]), ratio, 1)
    end
  end
end

compare("a stock require in a fresh process", "process")
compare("a new state in a process that has the module", "state")
