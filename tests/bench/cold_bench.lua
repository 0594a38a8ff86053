-- What a cache for hot objects could hide, beside hand-written glue. There is no target.
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local function compare(title, group, albedo, hand)
  local cases = require("tests.bench.cases." .. group)
  local counts = workload.instructions({ albedo, hand }, group, cases)
  report.table(title .. ": instructions per iteration", cases)
  report.row("Albedo", counts[albedo])
  report.row("hand", counts[hand])
  report.row("Albedo / hand", report.ratios(counts[albedo], counts[hand]), "%.2f")
end

compare("A callback from C", "callbacks", "Albedo", "hand")
compare("A fresh host object, pushed and used once", "cold", "references", "hand_references")
compare("A new value, made and used once", "cold", "Albedo", "hand")
