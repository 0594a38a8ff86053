-- What a cache for hot objects could hide, beside hand-written glue.
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local function compare(title, group, albedo, hand)
  local cases = require("tests.bench.cases." .. group)
  local counts = workload.instructions({ albedo, hand }, group, cases)
  report.table(title .. ": instructions per iteration", cases)
  report.row("Albedo", counts[albedo])
  report.row("hand", counts[hand])
  report.row("Albedo / hand", report.ratios(counts[albedo], counts[hand]), "%.2f")
  return counts[albedo], counts[hand]
end

local callbacks, by_hand = compare("A callback from C", "callbacks", "Albedo", "hand")
report.at_most("Albedo / hand, with a number", callbacks[1] / by_hand[1], 2)
report.at_most("instructions with a fresh object", callbacks[2], 4979) -- 3% above version 0.1.0

compare("A fresh host object, pushed and used once", "cold", "references", "hand_references")

local values = compare("A new value, made and used once", "cold", "Albedo", "hand")
report.at_most("instructions with a method call", values[4], 6435) -- likewise
