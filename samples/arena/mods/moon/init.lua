-- A low-gravity mode: gravity fades to the Moon's, and everyone bounces.
local game = mod.root "game"

local EARTH, MOON, FADE_SECONDS = 9.81, 1.62, 3

local function weaken(to)
  return mod.patch(game.rules, "gravity", function(gravity) return gravity / EARTH * to end)
end

-- It goes by the game's clock, so it carries on from the right place in a saved game.
mod.start(function()
  while mod.time() < FADE_SECONDS do
    local patch = weaken(EARTH + (MOON - EARTH) * mod.time() / FADE_SECONDS)
    mod.wait()
    patch:cancel()
  end
  weaken(MOON)
end)

mod.on("spawn", function(entity)
  local brain = entity:get "Brain"
  if brain then entity.bounciness, brain.jump = 0.4, 3 end
end)

-- With the bomber mod, an explosion shakes all that stand near it off the ground.
mod.on("bomber:exploded", function(x, z)
  for _, entity in ipairs(game.entities) do
    local near = (entity.pos - { x, 0, z }):length() < 8
    if near and entity.grounded then entity:push { 0, 2 * entity.mass, 0 } end
  end
end)
