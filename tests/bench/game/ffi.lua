-- The job that times the game's cases on LuaJIT's FFI, which checks neither lifetimes nor ranges.
-- Usage: luajit [-joff] ffi.lua LIBRARY N CASE
-- LuaJIT is Lua 5.1, so these are cases/game.lua as its users would write them.
local ffi = require "ffi"
local bit = require "bit"

local header = assert(io.open "tests/bench/game/game.h"):read "*a"
ffi.cdef((header:gsub("#[^\n]*", ""):gsub("ALB%b()", "")))

local C, n = ffi.load(arg[1]), tonumber(arg[2])
local Vec3 = ffi.metatype("Vec3", { __add = C.vec3_add, __mul = C.vec3_scale })
local world, cases = C.game_world(), {}

function cases.think()
  local seen = 0
  local function think(e, dt)
    if e.hp > 0 then e.pos.x, seen = e.pos.x + e.vel.x * dt, seen + 1 end
  end
  local callback = ffi.cast("Think", think)
  C.game_think(callback, n)
  callback:free()
  assert(seen == n)
end

function cases.iterate()
  local sum = 0
  for _ = 1, n / world.count do
    for i = 0, world.count - 1 do
      local e = world.enemies[i]
      sum = sum + e.pos.y + e.hp
    end
  end
  assert(sum == 100 * n)
end

function cases.chain()
  local e, sum = world.enemies + 0, 0
  for _ = 1, n do
    e = e.target
    sum = sum + e.hp
  end
  assert(sum == 100 * n)
end

function cases.small()
  local e = world.enemies[0]
  for i = 1, n do
    if ffi.string(e.name) == "grunt" then
      e.hp, e.level, e.awake, e.mood = i % 1000, bit.bxor(e.level, 1), not e.awake, 1
    end
  end
  assert(e.hp == 0 and e.level == 0)
end

function cases.vector()
  local e = world.enemies[0]
  e.pos.x = 0
  for _ = 1, n do e.pos = e.pos + e.vel * 0.5 end
  assert(e.pos.x == n / 2)
end

function cases.query()
  local sum, Hit = 0, ffi.typeof "Hit"
  for _ = 1, n do
    local hit = Hit()
    if C.game_cast(Vec3(1, 2, 3), 10, hit) then sum = sum + hit.distance + hit.point.x end
  end
  assert(sum == 3 * n)
end

function cases.spawn()
  for _ = 1, n do
    local e = C.enemy_new()
    e.hp = 5
    C.enemy_free(e)
  end
end

local run = cases[arg[3]]
run()
local start = os.clock()
run()
print(os.clock() - start)
