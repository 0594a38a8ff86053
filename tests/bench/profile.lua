-- Counts the instructions of single tasks, each in a process of its own.
-- Usage: lua5.4 profile.lua LINES PEER:GROUP:CASE...
-- It also lists the LINES functions that cost most, and keeps callgrind's file beside the modules.
local shell = require "tests.spec.support.shell"

local N = 20000
local BENCH = assert(package.searchpath("meter", package.cpath)):match "(.*)/"
local lines = math.tointeger(arg[1])

local function print_costliest(profile)
  local listing = shell.check { "callgrind_annotate", "--auto=no", "--threshold=100", profile }
  local left = lines
  for count, name in listing.stdout:gmatch "\n *([%d,]+) %b() +([^\n]*:[^\n]*)" do
    if left == 0 then break end
    print(("%9.1f  %s"):format(count:gsub(",", "") / N, (name:gsub(" %[.*/", " ["))))
    left = left - 1
  end
end

for i = 2, #arg do
  local profile = ("%s/%s.callgrind"):format(BENCH, (arg[i]:gsub("%W", "_")))
  local counted = shell.check({
    "valgrind", "--tool=callgrind", "--callgrind-out-file=" .. profile,
    "--toggle-collect=meter_counted", "lua5.4", "tests/bench/work.lua", "instructions", N, arg[i],
  })
  print(("%7.0f    %s"):format(counted.stderr:match "Collected : (%d+)" / N, arg[i]))
  if lines > 0 then print_costliest(profile) end
end
