-- The game, with its enemies in a container of the user's own.
local m = require "game"

return { game_world = m.game_army, game_think = m.game_think }
