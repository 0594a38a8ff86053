-- albedo run scénario.lua héros, in a folder that has the module `engine` and `accentué.lua`.
local albedo, engine = require "albedo", require "engine"
assert(package.config:sub(1, 1) == "\\", "this is not Windows")
assert(arg[1] == "héros" and require "accentué" == "trouvé")

-- The globals are another DLL's, and C sees what Lua writes.
assert(engine.gravity == 10 and engine.flagship.name == "Aurora" and engine.crew_sizes[3] == 15)
engine.gravity, engine.flagship.hull = 2, 70
assert(engine.weight_of(3) == 6 and engine.hull_of_flagship() == 70)
assert(not pcall(function() engine.flagship.hull = 1 << 31 end), "a long has 32 bits")

assert(engine.apply_twice(function(value, turn) return value * 10 + turn end, 0.5) == 62)
local finished, problem = pcall(engine.apply_twice, function() error "inside" end, 1)
assert(not finished and problem:find "inside")

for _, path in ipairs { "navire é.bin", "navire é.json" } do
  albedo.save(path, engine.Ship { hull = 1 })
  albedo.save(path, engine.flagship)
  assert(albedo.load(engine.Ship, path).hull == 70)
  assert(io.open(path)):close()
end
albedo.save("navire é.image", engine.flagship, "image")
assert(albedo.map(engine.Ship, "navire é.image").name == "Aurora")

print("très bien, " .. arg[1])
