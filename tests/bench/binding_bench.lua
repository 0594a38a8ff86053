-- The cost of each peer's binding in each group of cases, against the floor.
local callgrind = require "tests.bench.callgrind"

local peers = { "floor" }
for peer in os.getenv("BENCH_PEERS"):gmatch "%S+" do
  if peer ~= "floor" then table.insert(peers, peer) end
end

local function measure(peer, group, cases)
  local counts = {}
  for i, case in ipairs(cases) do
    counts[i] = callgrind.per_iteration(function(n)
      return { "lua5.4", "tests/bench/work.lua", peer, case, n, 1, group }
    end)
  end
  return counts
end

local function print_row(label, format, values, last)
  io.write(("%-12s"):format(label))
  for _, value in ipairs(values) do io.write(format:format(value)) end
  io.write(last and "   " .. last or "", "\n"):flush()
end

local function print_ratios(counts, floor)
  local ratios, product = {}, 1
  for i, count in ipairs(counts) do
    ratios[i] = count / floor[i]
    product = product * ratios[i]
  end
  print_row("  / floor", "%9.2f", ratios, ("geometric mean %.2f"):format(product ^ (1 / #ratios)))
end

for group in os.getenv("BENCH_CASES"):gmatch "%S+" do
  local cases, floor = require("tests.bench.cases." .. group), nil
  print(("\nInstructions per iteration: %s"):format(group))
  print_row("", "%9s", cases)
  for _, peer in ipairs(peers) do
    local counts = measure(peer, group, cases)
    print_row(peer, "%9.0f", counts)
    if floor then print_ratios(counts, floor) end
    floor = floor or counts
  end
end
