-- Whether the number of live references matters, and what each object weighs.
local crowd = require "tests.bench.cases.crowd"
local jobs = require "tests.bench.jobs"
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local SAME = 1.02 -- collisions in hash tables differ

local function compare_instructions()
  local cases, rows = {}, {}
  for _, size in ipairs(crowd.sizes) do
    for _, name in ipairs(crowd) do table.insert(cases, name .. " " .. size) end
  end
  local counts = workload.instructions({ "Albedo" }, "crowd", cases).Albedo
  report.table("Many live references: instructions per access", crowd)
  for i, size in ipairs(crowd.sizes) do
    rows[i] = table.move(counts, (i - 1) * #crowd + 1, i * #crowd, 1, {})
    report.row(size, rows[i])
  end
  report.each_at_most("100,000 / 10,000", report.ratios(rows[2], rows[1]), crowd, SAME)
end

local function weigh(size)
  report.table(("%d live bodies: bytes each, a value's 48 included"):format(size),
    { "new", "after heavy use" })
  for _, peer in ipairs { "Albedo", "references", "hand", "hand_references" } do
    local new, added = table.unpack(jobs.bytes("tests/bench/weigh.lua", { peer, size }))
    report.row(peer, { new / size, (new + added) / size })
    if not peer:find "hand" then
      report.at_most("bytes in steady use", (new + added) / size, 600)
    end
  end
end

-- The bound is the one that docs/performance.md states.
local function walk()
  local during, after = table.unpack(jobs.bytes("tests/bench/walk.lua", {}))
  report.table("Walking a million objects once: kB above the start", { "at most", "afterwards" })
  report.row("Albedo", { during / 1000, after / 1000 })
  report.at_most("kB that stay", after / 1000, 1000)
end

compare_instructions()
walk()
for _, size in ipairs(crowd.sizes) do weigh(size) end
