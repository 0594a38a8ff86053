-- Runs one case on a module that binds model.h, and prints the best nanoseconds per iteration.
-- Usage: lua5.4 work.lua MODULE CASE N [ROUNDS [GROUP]], where cases/GROUP.lua holds the case.
local name, case, n, rounds = arg[1], arg[2], math.tointeger(arg[3]), tonumber(arg[4] or 5)
local cases = dofile(("%scases/%s.lua"):format(arg[0]:match ".*/" or "", arg[5] or "core"))
local m = require(name)

-- The floor looks up no key, so it is told beforehand what indexing should give.
local function new_body(gives)
  if name == "floor" then return m.Body(gives) end
  return m.Body()
end

local run, best = cases[case](m, n, new_body), math.huge
for _ = 1, rounds do
  local start = os.clock()
  run()
  best = math.min(best, os.clock() - start)
end
print(("%.1f"):format(best / n * 1e9))
