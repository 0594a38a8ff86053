-- The job that measures tasks: N iterations of each, after as many to warm up.
-- Usage: lua5.4 work.lua MEASURE N PEER:GROUP:CASE...
local measure = require "tests.bench.measure"
local workload = require "tests.bench.workload"

local n = math.tointeger(arg[2])
for i = 3, #arg do measure[arg[1]](workload.prepare(arg[i], n)) end
