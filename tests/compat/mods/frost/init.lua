local albedo, game, tuning = require "albedo", require "game", require "lib.tuning"
local ship, state = mod.root "flagship", mod.state

if not state.hits then
  local shared = { "a\0\n\255", true, false }
  state.hits, state.ship, state.pos = 0, ship, game.Vec3(1, 2, 3)
  state.values = { math.mininteger, 0.1, -math.huge, 3.0, [2.5] = shared, [true] = shared }
  state.values.cycle = state.values
end

local values = state.values
print(mod.name, mod.version, state.hits, state.ship == ship, mod.data(ship).cause)
print(albedo.typeof(state.pos).name, state.pos.x, state.pos.y, state.pos.z, table.unpack(values))
print(values.cycle == values, values[2.5] == values[true], values[true][2], values[true][3])
print(values[true][1]:byte(1, -1))
print(game.MAX_HULL, (pcall(function() return ship.secret end)), ship:scan())

mod.override(ship, "think", function(earlier, self, input)
  return earlier(self, input) * tuning.factor
end)
mod.on("hit", function(target, damage, cause)
  target.hull = target.hull - damage
  state.hits = state.hits + 1
  mod.data(target).cause = cause
  mod.emit("frost:chill", { damage = damage })
end)
