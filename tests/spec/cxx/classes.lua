-- The module that the specs of C++ classes share, and a way to count what its objects do.
local modules = require "tests.spec.support.modules"

local classes = { module = modules.fixture "cxx/classes" }

function classes.collect()
  for _ = 1, 3 do collectgarbage() end
end

--- How many objects of life::Tracked exist, once the collector has run.
function classes.alive()
  classes.collect()
  local counts = classes.module.life.counts()
  assert(counts.misplaced == 0, "an object was made or moved by its bytes")
  return counts.made + counts.copied - counts.destroyed
end

--- Runs `body`, and asserts that it leaves no life::Tracked behind.
function classes.leaves_nothing(body)
  local before = classes.alive()
  body()
  local left = classes.alive() - before
  if left ~= 0 then error(("%d objects were left"):format(left), 2) end
end

return classes
