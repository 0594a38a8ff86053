-- The measures that a job takes of a step, which is a function. jobs.lua gathers the figures.
local meter = require "meter"

local measure = {}

local function print_growth(read, step)
  local before = read()
  step()
  print(read() - before)
end

--- callgrind writes this figure.
function measure.instructions(step) meter.counted(step) end

function measure.seconds(step) print_growth(meter.now, step) end

function measure.allocations(step) print_growth(meter.allocations, step) end

--- What the step leaves on the heap. `collect` collects a state other than this one.
function measure.bytes(step, collect)
  print_growth(function()
    -- Finalizers, and Lua's shrinking of its string table, take more than one cycle.
    for _ = 1, 8 do
      collectgarbage()
      if collect then collect() end
    end
    return meter.heap()
  end, step)
end

io.stdout:setvbuf "no" -- or its buffer would count as the first step's

return measure
