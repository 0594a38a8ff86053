-- A weapon rebalance: livelier guns, critical hits, and a supply drop every twenty seconds.
local defs = require "game"
local game = mod.root "game"

for name, figures in pairs(require "guns") do
  for field, value in pairs(figures) do mod.patch(game.armory[name], field, value) end
end

mod.on("hit", function(hit)
  if hit.victim.team == defs.Team.monsters and math.random(10) == 1 then
    hit.damage = math.min(3 * hit.damage, defs.MAX_HP)
  end
end)

mod.every(20, function()
  local crate = mod.spawn("Entity", {
    name = "supplies", color = { 1, 0.85, 0 }, radius = 0.4, traits = 0,
    pos = { math.random(-4, 4), 8, math.random(-4, 4) },
  })
  if not crate then return end -- the arena is full
  local pickup = crate:add "Pickup"
  pickup.gun, pickup.ammo = math.random(2) == 1 and "shotgun" or "launcher", 12
  crate:add("Lifetime").seconds = 15
end)

mod.on("pickup", function(_, item)
  if item.name == "supplies" then print "The hero has the supplies." end
end)
