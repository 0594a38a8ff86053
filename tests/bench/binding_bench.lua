-- The seven core cases on every peer.
local cases = require "tests.bench.cases.core"
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local PEERS = { "floor", "Albedo", "hand", "swig", "tables" }
local FASTER_THAN_SWIG = { get = 2.5, set = 2.5, method = 2.5, nested = 5, frame = 5 }

local function show(title, figures, format)
  report.table(title, cases)
  for _, peer in ipairs(PEERS) do
    report.row(peer, figures[peer], format)
    if peer ~= "floor" then
      local ratios = report.ratios(figures[peer], figures.floor)
      local mean = ("geometric mean %.2f"):format(report.geometric_mean(ratios))
      report.row("  / floor", ratios, "%.2f", mean)
    end
  end
end

local counts = workload.instructions(PEERS, "core", cases)
local over_floor = report.ratios(counts.Albedo, counts.floor)
show("The seven cases: instructions per iteration", counts)
report.at_most("Albedo / floor, geometric mean", report.geometric_mean(over_floor), 1.10)
report.each_at_most("Albedo / floor", over_floor, cases, 1.40)

local times = workload.nanoseconds(PEERS, "core", cases)
show("The seven cases: nanoseconds per iteration", times, "%.1f")
for i, speedup in ipairs(report.ratios(times.swig, times.Albedo)) do
  local target = FASTER_THAN_SWIG[cases[i]]
  if target then report.at_least(("SWIG / Albedo, %s"):format(cases[i]), speedup, target) end
end
