-- A new enemy: from the second wave on, some grunts run at the hero and blow themselves up.
local game = mod.root "game"

local FUSE_SECONDS = 0.7
local BLACK, WHITE = { 0.1, 0.1, 0.1 }, { 1, 1, 1 }

mod.state.explosions = mod.state.explosions or 0

local function explode(bomber)
  game:blast(bomber, 2.5, 20, 160) -- radius, damage, knockback
  bomber:dismiss()
  mod.state.explosions = mod.state.explosions + 1
  print("Boom! That makes " .. mod.state.explosions .. ".")
  mod.emit("bomber:exploded", bomber.pos.x, bomber.pos.z)
end

local function think(earlier, bomber)
  earlier(bomber, game) -- chase the hero, as any grunt does
  local data = mod.data(bomber)
  if data.lit then
    local burnt = mod.time() - data.lit
    bomber.color = burnt % 0.2 < 0.1 and WHITE or BLACK
    if burnt >= FUSE_SECONDS then explode(bomber) end
  elseif bomber.target and bomber:gap(bomber.target) < 3 then
    data.lit = mod.time()
  end
end

mod.on("spawn", function(entity)
  if entity.name ~= "grunt" or game.wave < 2 or math.random(2) == 1 then return end
  entity.name, entity.color, entity.mass = "bomber", BLACK, 30
  entity:remove "Spikes"
  entity:add("Brain").speed = 6
  local health = entity:add "Health"
  health.hp, health.max_hp = 50, 50
  entity:add("Bounty").points = 50
  mod.override(entity, "think", think)
end)

-- After a reload, or in a saved game, there may be bombers already.
for _, entity in ipairs(game.entities) do
  if entity.name == "bomber" then mod.override(entity, "think", think) end
end
