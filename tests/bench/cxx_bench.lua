-- The game's cases on C++ classes beside C structs, and overloaded calls beside plain ones.
local game = require "tests.bench.cases.game"
local overloads = require "tests.bench.cases.overloads"
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local function count_game(peer)
  local tasks = {}
  for i, case in ipairs(game) do tasks[i] = peer .. ":game:" .. case end
  return workload.instructions_apart(tasks)
end

report.table("The game in C++: instructions per iteration", game)
local in_c = count_game "game"
report.row("C structs", in_c)
for _, peer in ipairs { { "classes", "game_cxx" }, { "string and vector", "game_std" } } do
  local counts = count_game(peer[2])
  local ratios = report.ratios(counts, in_c)
  report.row(peer[1], counts)
  report.row("  / C", ratios, "%.2f")
  report.at_most(peer[1] .. " / C, geometric mean", report.geometric_mean(ratios), 1.15)
  report.each_at_most(peer[1] .. " / C", ratios, game, 1.15)
end

local function count_calls(suffix)
  local cases = {}
  for i, case in ipairs(overloads) do cases[i] = case .. suffix end
  return workload.instructions({ "game_cxx" }, "overloads", cases).game_cxx
end

local plain, overloaded = count_calls "_plain", count_calls ""
local ratios = report.ratios(overloaded, plain)
report.table("A method with four overloads: instructions per call", overloads)
report.row("plain", plain)
report.row("overloaded", overloaded)
report.row("  / plain", ratios, "%.2f")
report.each_at_most("overloaded / plain", ratios, overloads, 1.5)
