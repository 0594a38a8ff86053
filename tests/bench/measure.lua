-- The measures that a job takes of a step, which is a function. jobs.lua gathers the figures.
local meter = require "meter"

local measure = {}

local function growth(read, step)
  local before = read()
  step()
  return read() - before
end

--- callgrind writes this figure.
function measure.instructions(step) meter.counted(step) end

function measure.seconds(step) print(growth(meter.now, step)) end

function measure.cpu_seconds(step) print(growth(os.clock, step)) end

--- Runs the step twice: the first time, Lua's own stack may have to grow.
function measure.allocations(step)
  growth(meter.allocations, step)
  print(growth(meter.allocations, step))
end

--- What the step leaves on the heap. `collect` collects a state other than this one.
function measure.bytes(step, collect)
  local function settled_heap()
    -- Finalizers, and Lua's shrinking of its string table, take more than one cycle.
    for _ = 1, 8 do
      collectgarbage()
      if collect then collect() end
    end
    return meter.heap()
  end
  print(growth(settled_heap, step))
end

io.stdout:setvbuf "no" -- or its buffer would count as the first step's

return measure
