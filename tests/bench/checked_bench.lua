-- What `range` and `finite` add to a write.
local cases = require "tests.bench.cases.checked"
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

report.table("Checked fields: instructions per write", cases)
report.row("Albedo", workload.instructions({ "Albedo" }, "checked", cases).Albedo)
