-- The game, with each enemy behind a resolver.
local m = require "game"
local host = require "game_host"

host.use_world(m.game_world())
local world = { enemies = setmetatable({}, { __index = host.enemy_at }) }

return { game_world = function() return world end, game_think = host.think }
