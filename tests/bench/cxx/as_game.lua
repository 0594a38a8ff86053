-- Gives a module of classes.hpp the names that the game's cases use.
return function(module)
  local game = require(module).game
  return {
    Vec3 = game.Vec3, Counter = game.Counter,
    game_world = game.World.instance, game_think = game.World.think, game_cast = game.World.cast,
    enemy_new = game.Enemy.spawn, enemy_free = game.Enemy.kill,
  }
end
