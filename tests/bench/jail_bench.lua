-- What containment costs a mod. Times are the process's CPU time, so they include the watchdog's.
local jail = require "jail"
local meter = require "meter"
local report = require "tests.bench.report"

local ROUNDS = 40

-- Each has a name, how many calls make a round, and what one call does.
local cases = {
  { "numbers", 10, "local x = 0 for i = 1, 1e5 do x = (x + i * 0.5) % 1000 end" },
  { "functions", 10, "local function f(n) return n < 2 and n or f(n - 1) + f(n - 2) end f(21)" },
  { "tables", 10, [[
    local list = {}
    for i = 1, 2000 do table.insert(list, { x = i, y = math.max(i % 7, 3) }) end
    for _, item in ipairs(list) do
      for key, value in pairs(item) do item[key] = value + 1 end
    end]] },
  { "sort", 10, [[
    local list = {}
    for i = 1, 1500 do list[i] = i * 7919 % 1009 end
    table.sort(list, function(a, b) return a > b end)]] },
  { "strings", 10, [[
    local parts = {}
    for i = 1, 2000 do parts[i] = ("%s-%d"):format("ship", i):upper() .. "!" end
    table.concat(parts, " ")]] },
  { "patterns", 10, [[
    local text = ("  speed = 12.5, name = (fast ship) \n"):rep(300)
    for line in text:gmatch "[^\n]+" do line:match "^%s*(.-)%s*$":find "(%w+) = ([%d.]+)" end
    text:gsub("%s+", " ")]] },
  { "coroutines", 10, [[
    for _ = 1, 200 do
      for _ in coroutine.wrap(function() for i = 1, 40 do pcall(coroutine.yield, i) end end) do end
    end]] },
  { "empty call", 200000, "" },
}
local kinds = { "bare", "none", "time", "instructions" }
local labels = { "bare Lua", "no budget", "time budget", "instruction budget" }

-- The best round of each kind, in microseconds a call. Kinds take turns, so noise hits all alike.
local function measure(calls, source)
  local subjects, best = {}, {}
  for k, kind in ipairs(kinds) do subjects[k], best[k] = jail.open(kind, source), math.huge end
  for _ = 1, ROUNDS do
    for k, subject in ipairs(subjects) do
      local start = os.clock()
      jail.call(subject, calls)
      best[k] = math.min(best[k], (os.clock() - start) / calls * 1e6)
    end
  end
  for _, subject in ipairs(subjects) do jail.close(subject) end
  return best
end

local names, times = {}, { {}, {}, {}, {} }
for c, case in ipairs(cases) do
  names[c] = case[1]
  for k, time in ipairs(measure(case[2], case[3])) do times[k][c] = time end
end

report.table("Containment: microseconds per call", names)
for k, label in ipairs(labels) do report.row(label, times[k], "%.4g") end
local budgeted = report.ratios(times[3], times[2])
report.row("time / none", budgeted, "%.2f")
report.row("time / bare", report.ratios(times[3], times[1]), "%.2f")
report.row("instructions / none", report.ratios(times[4], times[2]), "%.2f")
report.each_at_most("time budget / no budget", budgeted, names, 1.10)

local function kilobytes_each(kind)
  local subjects = {}
  collectgarbage()
  local before = meter.heap()
  for i = 1, 100 do subjects[i] = jail.open(kind, "") end
  local grown = meter.heap() - before
  for _, subject in ipairs(subjects) do jail.close(subject) end
  return grown / #subjects / 1024
end

local bare, sizes = kilobytes_each "bare", {}
for k = 3, 4 do sizes[k - 2] = kilobytes_each(kinds[k]) - bare end
report.table("An idle jail, over a bare state", { "time", "instructions" })
report.row("KB", sizes, "%.1f")
