-- Uses a module's values, calls and lifetimes.
local albedo, m = require "albedo", require "game"
local function refused(fn, ...) return not pcall(fn, ...) end
local function set(object, key, value) object[key] = value end

print(m.MAX_HULL, m.GRAVITY, m.TITLE, m.up.y, m.KIND_BALL, m.Kind.KIND_BOX, m.Kind[4])
m.difficulty = 5
print(m.difficulty, refused(set, m, "difficulty", 6), refused(set, m, "leases_ended", 1))

local ship = m.Ship { name = "Rook", pos = { 1, 2, 3 }, crew = 2, lights = 5, code = 99 }
ship.damage = 30
ship:mend(10)
print(ship.name, ship.id, ship.hull, ship.damage, ship.lights, ship.code, ship:scan())
for _, bad in ipairs {
  { "hull", 101 }, { "hull", "1" }, { "crew", 1.5 }, { "id", 1 }, { "lights", 2 }, { "mast", 1 },
  { "name", ("x"):rep(12) }, { "pos", { 0, 0, 0 / 0 } },
} do
  print(bad[1], refused(set, ship, bad[1], bad[2]))
end
print((ship.pos + m.Vec3(1, 1, 1)).z, ship.pos:dot { 1, 0, 2 }, refused(ship.mend, ship, 51))
function m.Ship:shout() return self.name:upper() end
print(ship:shout(), tostring(ship.pos))
for name, value in pairs(ship.pos) do print(name, value) end

ship.shape = { kind = "KIND_BOX", width = 2 }
print(ship.shape.width, refused(function() return ship.shape.radius end))
ship.shape.kind = m.KIND_BALL
print(ship.shape.radius, m.Bits({ word = 0x01010101 }).bytes[2])

local numbers = m.Numbers { u64 = -1, i64 = math.mininteger, low = 7, high = -16, yes = true }
numbers.grid[2][3] = 6
print(numbers.u64, numbers.i64, numbers.low, numbers.high, numbers.yes, numbers.grid[2][3])
print(refused(set, numbers, "low", 8), refused(set, numbers, "u8", -1), #numbers.grid)

local fleet = m.Fleet { scores = { 1, 2 }, motto = "Onward" }
table.insert(fleet.scores, 3)
fleet.stack[1], fleet.stock[7] = 4, 0.5
print(fleet.motto, fleet.score_count, #fleet.stack, fleet.stock[7], fleet.stock[8])
fleet.stock[7], fleet.leader = nil, ship
print(fleet.stock[7], fleet.leader == ship, m.Log({ entries = { 8, 9 } }).entries[2])

local kept
print(m.sum { 1, 2, 3 }, m.twice(21), m.each_step(3, function(at)
  kept = at
  return at.x
end))
print(albedo.valid(kept), m.Alarm({ ring = function(times) return times + 1 end }).ring(2))

local dock = m.dock_new()
local berth = dock:berth()
dock:watch(m.Ship { hull = 12 })
collectgarbage()
print(dock:watched_hull(), berth:number(), albedo.typeof(berth).name)
dock:clear()
print(albedo.valid(berth), albedo.valid(dock), refused(dock.berth, dock))
dock:free()
do
  local _ <close> = m.Lease { days = 4 }
end
print(albedo.valid(dock), m.leases_ended)

local gauge = m.Gauge { fill_level = 6 }
print(gauge:read(), #m.primes(), m.primes()[3], m.gauge_limit, m.Gauge == albedo.type "Gauge")
print(refused(set, gauge, "fill_level", 11), refused(set, m, "gauge_limit", 1))
print(albedo.type("Gauge").attributes.meta.unit, refused(function() return m.PRIVATE end))
