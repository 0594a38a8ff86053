-- Annotated functions, beside the same glue by hand.
local cases = require "tests.bench.cases.calls"
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local counts = workload.instructions({ "calls", "calls_hand" }, "calls", cases)
report.table("Annotated functions: instructions per call", { "Albedo", "hand" })
for i, case in ipairs(cases) do report.row(case, { counts.calls[i], counts.calls_hand[i] }) end
for i, ratio in ipairs(report.ratios(counts.calls, counts.calls_hand)) do
  report.at_most("Albedo / hand, " .. cases[i], ratio, 1.25)
end
