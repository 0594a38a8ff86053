-- What 100 mods cost a game that exposes 200 types and 1,000 functions. Bytes are all that the
-- registry's allocator gave for them, uncollected garbage included.
local report = require "tests.bench.report"

local COUNT = 100
local BENCH = assert(package.searchpath("meter", package.cpath)):match "(.*)/"

local TYPICAL = [[
local game, hero = require "large", mod.root "hero"
mod.state.home = game.Vec(1, 2, 3) + hero.pos
mod.data(hero).level = hero.level + hero:heal(0)
for _, name in ipairs { "Thing2x", "Thing3x", "Thing4x" } do assert(game[name].move) end
mod.on("level_up", function() mod.state.levels = (mod.state.levels or 0) + 1 end)
mod.every(60, function() hero:heal(1) end)
]]

local BUSY = [[
mod.on("hit", function() end)
mod.override(mod.root "hero", "think", function(earlier, ...) return earlier(...) end)
]]

local function run(name, source_of)
  local folder = ("%s/mods/%s"):format(BENCH, name)
  for i = 1, COUNT do
    assert(os.execute(("mkdir -p '%s/%d'"):format(folder, i)))
    local file = assert(io.open(("%s/%d/init.lua"):format(folder, i), "w"))
    assert(file:write(source_of(i)))
    file:close()
  end
  local host = assert(io.popen(("'%s/mods/host' '%s'"):format(BENCH, folder)))
  local text = host:read "a"
  assert(host:close())
  return assert(load("return " .. text))()
end

local empty = run("empty", function() return "" end)
local idle = run("idle", function(i) return i == 1 and TYPICAL .. BUSY or TYPICAL end)
local ticking = run("ticking", function() return TYPICAL .. 'mod.on("tick", function() end)' end)

local function kilobytes(result) return (result.bytes / COUNT - result.bare) / 1024 end

report.table("100 mods in a large game", { "KB each over bare", "ns a frame" })
report.row("empty", { kilobytes(empty), empty.tick })
report.row("idle", { kilobytes(idle), idle.tick })
report.row("with a tick handler", { kilobytes(ticking), ticking.tick })
report.at_most("KB for an idle mod, over a bare Lua state", kilobytes(idle), 100)

report.table("Calls from the game, with those mods idle", { "ns" })
report.row("event, no handler", { idle.unheard })
report.row("event, one handler", { idle.heard })
report.row("wrapped function", { idle.think })
report.row("poll, no change", { idle.poll }, nil, "at its worst: files that are new are read")

report.table("Accounting for the time of a call", { "ns", "% of the call" })
local shortest = 100 * idle.accounting / (ticking.tick / COUNT)
local always_timed = 100 * (2 * idle.clock + idle.accounting) / idle.short_call
report.row("an empty tick handler", { idle.accounting, shortest })
report.row("the shortest call that is always timed",
  { 2 * idle.clock + idle.accounting, always_timed })
report.at_most("% of a call that accounting takes", math.max(shortest, always_timed), 3)
