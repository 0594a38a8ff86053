-- Fields of every scalar kind, with and without `range`, beside a float.
local fields = require("tests.bench.cases.scalars").fields
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local cases, ratios = {}, {}
for _, field in ipairs(fields) do
  table.insert(cases, "get " .. field)
  table.insert(cases, "set " .. field)
end

local counts = workload.instructions({ "Albedo" }, "scalars", cases).Albedo
report.table("Scalar fields: instructions", { "get", "set" })
for i, field in ipairs(fields) do
  local get, set = 2 * i - 1, 2 * i
  report.row(field, { counts[get], counts[set] })
  ratios[get], ratios[set] = counts[get] / counts[1], counts[set] / counts[2]
end
report.each_at_most("against a float", ratios, cases, 1.15)
