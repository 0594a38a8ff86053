-- 1,000 bodies stepped from a scene under `albedo test`, against the same world stepped from C.
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local bench = assert(package.searchpath("meter", package.cpath)):match "(.*)/"
local results = os.tmpname()
shell.check({ bench .. "/../bin/albedo", "test", "tests/bench/pile/scenes.lua" },
  { env = { LUA_CPATH_5_4 = bench .. "/pile/?.so;;", PILE_RESULTS = results } })

report.table("Stepping 1,000 bodies: CPU microseconds in a step", { "scene", "C" })
local labels, ratios = {}, {}
for line in io.lines(results) do
  local label, in_scene, in_c = line:match "(.*)\t(.*)\t(.*)"
  report.row(label, { tonumber(in_scene), tonumber(in_c) })
  table.insert(labels, label)
  table.insert(ratios, in_scene / in_c)
end
os.remove(results)
report.each_at_most("scene / C", ratios, labels, 1.05)
