-- The seven cases of a game's frame, beside hand-written glue, SWIG and LuaJIT's FFI. Then the same
-- cases in a mod, behind a resolver and in a container.
local cases = require "tests.bench.cases.game"
local report = require "tests.bench.report"
local shell = require "tests.spec.support.shell"
local workload = require "tests.bench.workload"

local BENCH = assert(package.searchpath("meter", package.cpath)):match "(.*)/"
local FFI_ITERATIONS = 1000000

-- The cases that a peer can do, where that is not all of them.
local SOME = {
  game_swig = { "iterate", "chain", "small", "vector", "query", "spawn" },
  game_ids = { "think", "iterate", "small", "vector" },
  game_contained = { "iterate", "small", "vector" },
}

-- Gives { [peer] = { [case] = figure } }.
local function take(measure, peers)
  local tasks, figures = {}, {}
  for _, peer in ipairs(peers) do
    figures[peer] = {}
    for _, case in ipairs(SOME[peer] or cases) do table.insert(tasks, peer .. ":game:" .. case) end
  end
  for i, figure in ipairs(measure(tasks)) do
    local peer, case = tasks[i]:match "^(.-):game:(.*)"
    figures[peer][case] = figure
  end
  return figures
end

local function time_ffi(compiler)
  local figures = {}
  for _, case in ipairs(cases) do
    local job = shell.check { "luajit", compiler, "tests/bench/game/ffi.lua",
      BENCH .. "/libgame.so", FFI_ITERATIONS, case }
    figures[case] = job.stdout * 1e9 / FFI_ITERATIONS
  end
  return figures
end

local function in_order(figures)
  local list = {}
  for i, case in ipairs(cases) do list[i] = figures[case] or false end
  return list
end

-- Prints a peer's figures and their ratios to `base`. Gives the ratios, and their mean.
local function compare(label, figures, base, base_label)
  local ratios = report.ratios(in_order(figures), in_order(base))
  local mean = report.geometric_mean(ratios)
  report.row(label, in_order(figures))
  report.row("  / " .. base_label, ratios, "%.2f", ("geometric mean %.2f"):format(mean))
  return ratios, mean
end

local function compare_with_hand(title, figures, others)
  report.table("The game: " .. title, cases)
  report.row("hand", in_order(figures.game_hand))
  local ratios, mean = compare("Albedo", figures.game, figures.game_hand, "hand")
  compare("SWIG", figures.game_swig, figures.game_hand, "hand")
  for _, other in ipairs(others) do
    compare(other.label, other.figures, figures.game_hand, "hand")
  end
  report.at_most("Albedo / hand, geometric mean", mean, 0.80)
  report.each_at_most("Albedo / hand", ratios, cases, 1.50)
end

local counts = take(workload.instructions_apart,
  { "game_hand", "game", "game_swig", "game_mod", "game_ids", "game_contained" })
compare_with_hand("instructions per iteration", counts, {})

local times = take(workload.nanoseconds_apart, { "game_hand", "game", "game_swig" })
compare_with_hand("nanoseconds of CPU time per iteration", times, {
  { label = "FFI, compiler off", figures = time_ffi "-joff" },
  { label = "FFI, compiler on", figures = time_ffi "-jon" },
})

report.table("The game in other settings: instructions per iteration", cases)
for _, setting in ipairs {
  { "in a mod", "game_mod" }, { "behind a resolver", "game_ids" },
  { "in a container", "game_contained" },
} do
  local ratios, mean = compare(setting[1], counts[setting[2]], counts.game, "Albedo")
  report.at_most(setting[1] .. ", geometric mean", mean, 1.20)
  report.each_at_most(setting[1], ratios, cases, 1.20)
end

local FRAMES = { "think", "iterate", "chain" }
local allocations = workload.allocations({ "game_hand", "game" }, "game", FRAMES)
report.table("A later frame over the same objects: allocations per object", FRAMES)
report.row("hand", allocations.game_hand, "%.4g")
report.row("Albedo", allocations.game, "%.4g")
report.each_at_most("Albedo", allocations.game, FRAMES, 0)
