-- Calls of malloc, by Lua or by C, once an object has been used for a while.
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local CASES = { "get", "set", "nested", "call", "method", "frame" }
local PEERS = { "Albedo", "references", "hand", "swig" }

local counts = workload.allocations(PEERS, "core", CASES)
assert(math.max(table.unpack(counts.hand)) > 0, "the meter does not see allocations")

report.table("Allocations per iteration", CASES)
for _, peer in ipairs(PEERS) do report.row(peer, counts[peer], "%.4g") end
report.each_at_most("Albedo's values", counts.Albedo, CASES, 0)
report.each_at_most("Albedo's references", counts.references, CASES, 0)
