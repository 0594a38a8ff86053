-- The job in which C hands a script a million objects, each once. It prints the most that the heap
-- grew meanwhile, and then what stays of that.
-- Usage: lua5.4 walk.lua bytes
local measure = require "tests.bench.measure"
local meter = require "meter"
local m = require "Albedo"

local function walk(count)
  local start, peak, visits = meter.heap(), 0, 0
  m.host_visit(function(body)
    visits = visits + 1 + body.pos.x
    if visits % 10000 == 0 then peak = math.max(peak, meter.heap() - start) end
  end, count)
  assert(visits == count)
  return peak
end

walk(1) -- binds the types
measure.bytes(function() print(walk(1000000)) end)
