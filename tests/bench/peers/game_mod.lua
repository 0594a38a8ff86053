-- The game, as a mod sees it.
require "game"
local host = require "game_host"

local peer = {}

--- Sets a case up inside the mod, and returns a function that runs it there.
function peer.prepare_case(group, case, n)
  local file <close> = assert(io.open(("tests/bench/cases/%s.lua"):format(group)))
  local line = "run = (function()\n%s\nend)()[%q](require 'game', %d)"
  host.eval(line:format(file:read "a", case, n))
  return function() host.eval "run()" end
end

return peer
