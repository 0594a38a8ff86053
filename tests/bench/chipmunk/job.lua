-- The job that runs the Chipmunk sample's simulation on a module, RUNS times after one to warm up.
-- Usage: lua5.4 job.lua MEASURE MODULE RUNS
-- With the measure "output" it only prints what the simulation does.
local measure = require("tests.bench.measure")[arg[1]]

package.loaded.chipmunk = require(arg[2])
local environment = setmetatable({ print = measure and function() end }, { __index = _G })
local simulate = assert(loadfile("samples/chipmunk/simulation.lua", "t", environment))

simulate()
if measure then
  measure(function() for _ = 1, math.tointeger(arg[3]) do simulate() end end)
end
