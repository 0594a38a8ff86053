-- The seven cases of a game's frame, beside hand-written glue.
local cases = require "tests.bench.cases.game"
local report = require "tests.bench.report"
local workload = require "tests.bench.workload"

local PEERS = { "game_hand", "game" }

local function show(title, figures, format)
  local ratios = report.ratios(figures.game, figures.game_hand)
  report.table("The game: " .. title, cases)
  report.row("hand", figures.game_hand, format)
  report.row("Albedo", figures.game, format)
  report.row("  / hand", ratios, "%.2f")
  report.at_most("Albedo / hand, geometric mean", report.geometric_mean(ratios), 0.80)
  report.each_at_most("Albedo / hand", ratios, cases, 1.50)
end

show("instructions per iteration", workload.instructions_apart(PEERS, "game", cases))
show("nanoseconds per iteration", workload.nanoseconds_apart(PEERS, "game", cases), "%.1f")
