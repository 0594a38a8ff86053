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
  end
end

compare_instructions()
for _, size in ipairs(crowd.sizes) do weigh(size) end
