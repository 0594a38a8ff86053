-- One real program: the Chipmunk sample's simulation with its Lua callbacks, beside the same
-- script on hand-written glue. There is no target.
local jobs = require "tests.bench.jobs"
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"

local JOB = "tests/bench/chipmunk/job.lua"
local COUNTED_RUNS, TIMED_RUNS = 5, 50
local ROUNDS = math.tointeger(os.getenv "BENCH_ROUNDS") or 9

local function output(module) return shell.check({ "lua5.4", JOB, "output", module }).stdout end
assert(output "chipmunk" == output "chipmunk_hand", "the two simulations differ")

local figures = {}
for _, module in ipairs { "chipmunk", "chipmunk_hand" } do
  figures[module] = { jobs.instructions(JOB, { module, COUNTED_RUNS })[1] / COUNTED_RUNS / 1000 }
end
for _ = 1, ROUNDS do
  for module, its in pairs(figures) do
    local seconds = table.remove(jobs.cpu_seconds(JOB, { module, TIMED_RUNS }))
    its[2] = math.min(its[2] or math.huge, seconds / TIMED_RUNS * 1e6)
  end
end

report.table("The Chipmunk sample, for each run", { "k instructions", "us of CPU time" })
report.row("Albedo", figures.chipmunk)
report.row("hand", figures.chipmunk_hand)
report.row("Albedo / hand", report.ratios(figures.chipmunk, figures.chipmunk_hand), "%.2f")
