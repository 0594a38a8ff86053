-- `frame` through albedo.gather and albedo.scatter, and `value` through albedo.into.
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local CASES = { "array", "pointer", "container", "list", "into" }
local CONTAINERS = 3 -- the first cases; a Lua list of objects has no target
local PLAIN = { "frame", "frame", "frame", "frame", "value" } -- what each stands in for

local plain = workload.instructions({ "floor", "Albedo" }, "core", { "frame", "value" })
local counts = workload.instructions({ "Albedo" }, "bulk", CASES).Albedo
local allocations = workload.allocations({ "Albedo" }, "bulk", CASES).Albedo

local function under_each_case(figures)
  local by_name, row = { frame = figures[1], value = figures[2] }, {}
  for i, name in ipairs(PLAIN) do row[i] = by_name[name] end
  return row
end

local ratios = report.ratios(counts, under_each_case(plain.floor))
report.table("Bulk access for `frame`, and `into` for `value`: instructions per iteration", CASES)
report.row("floor", under_each_case(plain.floor))
report.row("Albedo, plain", under_each_case(plain.Albedo))
report.row("Albedo", counts)
report.row("  / floor", ratios, "%.2f")
report.row("  allocations", allocations, "%.4g")
report.each_at_most("bulk frame / floor", { table.unpack(ratios, 1, CONTAINERS) }, CASES, 0.35)
report.each_at_most("allocations", allocations, CASES, 0)
