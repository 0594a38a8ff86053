-- Counts instructions with callgrind, which a busy machine does not disturb.
local shell = require "tests.spec.support.shell"

local callgrind = {}

local FEW, MANY = 20000, 60000
local SAMPLES = 3 -- Lua's hash seed moves a count by a few percent

-- Starts `argv`, and returns a function that waits for its count.
local function start(argv)
  local words = { "valgrind --tool=callgrind --callgrind-out-file=/dev/null" }
  for _, word in ipairs(argv) do table.insert(words, shell.quote(word)) end
  local command = table.concat(words, " ")
  local pipe = assert(io.popen(command .. " 2>&1"))
  return function()
    local output = pipe:read "a"
    if not pipe:close() then error(("%s failed:\n%s"):format(command, output), 0) end
    return tonumber(output:match "Collected : (%d+)")
  end
end

--- The instructions in one iteration of the command that `argv_for(iterations)` gives: the
--- difference between a long and a short run, which leaves out start-up. The median of SAMPLES.
function callgrind.per_iteration(argv_for)
  local counts = {}
  for i = 1, SAMPLES do
    local few, many = start(argv_for(FEW)), start(argv_for(MANY))
    counts[i] = (many() - few()) / (MANY - FEW)
  end
  table.sort(counts)
  return counts[(SAMPLES + 1) // 2]
end

return callgrind
