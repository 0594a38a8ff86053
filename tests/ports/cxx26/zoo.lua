-- What a script sees of zoo.cpp.
local albedo = require "albedo"
local zoo = require("zoo").zoo

local function refuses(part, action)
  local ok, message = pcall(action)
  assert(not ok and message:find(part, 1, true), message or "no error: " .. part)
end

-- Constants, globals and enums
zoo.gravity = 1.5
assert(zoo.MOST == 12 and zoo.gravity == 1.5 and zoo.SMALL == -1 and zoo.Diet.Flesh == 1)

-- Constructors, operators and aliases
assert(zoo.Vec(1, 2) + zoo.Point(3, 4) * 2 == zoo.Vec { x = 7, y = 10 })

do
  -- Fields, with their annotations
  local lion <close> = zoo.Animal "Leo"
  assert(zoo.Animal.alive == 1 and lion.mood == -2 and lion.diet == zoo.Diet.Flesh)
  lion.whole = 0x20001
  assert(lion.halves[2] == 2)
  refuses("out of range (0 to 12)", function() lion.age = 13 end)
  refuses("read-only", function() lion.diet = "Plants" end)
  refuses("marked skip", function() return lion.note end)
  refuses("has no field 'secret'", function() return lion.secret end)

  -- Bases, default arguments, overloads, outputs and exceptions
  lion:move(2)
  lion:move(1, 5)
  assert(lion.pos == zoo.Vec(3, 6) and lion:sound() == "Leo roars")
  assert(lion:eat(1) .. lion:eat(1.5) .. lion:eat(lion) == "intdoubleanimal")
  local mass, count = lion:weigh(4)
  assert(mass == 2.5 and count == 5)
  refuses("std::runtime_error: ouch", function() lion:bite() end)
end

do
  -- Standard types, ownership and the dynamic type
  local park <close> = zoo.Zoo()
  park:adopt(zoo.Zoo.breed())
  park:adopt(zoo.Animal())
  park.prices.adult, park.size = 9, zoo.LARGE
  function park.fee(guests) return guests * park.prices.adult end
  local charge = park:charge(3)
  assert(charge[1] == 27 and charge[2] == "coins" and park.size == 1)
  assert(park.animals[2].name == "nobody" and albedo.typeof(park:first()) == zoo.Animal)
  refuses("std::mutex is not supported", function() return park.lock end)
  assert(#zoo.Herd().members == 0)
end
assert(zoo.Animal.alive == 0)

-- An iterator with a private pointer keeps its source alive.
local function tour_of_new_zoo()
  local park = zoo.Zoo()
  park:adopt(zoo.Animal "Leo")
  return park:tour()
end
local tour = tour_of_new_zoo()
for _ = 1, 2 do collectgarbage() end
assert(zoo.Animal.alive == 1 and tour:name() == "Leo")
print "the zoo is whole"
