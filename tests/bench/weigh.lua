-- The job that makes many bodies, and then uses each of them heavily.
-- Usage: lua5.4 weigh.lua MEASURE PEER COUNT
local measure_step = require("tests.bench.measure")[arg[1]]
local m, count = require(arg[2]), math.tointeger(arg[3])

local USES = 40

local function use(b)
  for _ = 1, USES do
    b:push(1.0)
    b.pos.x = b.vel.y
  end
end

local bodies = {}
for i = 1, count do bodies[i] = false end
use(m.Body()) -- binds the types

measure_step(function() for i = 1, count do bodies[i] = m.Body() end end)
measure_step(function() for i = 1, count do use(bodies[i]) end end)
