-- Seeded random poses. A generator shares no state with another, nor with math.random.
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local random = {}

---FNV-1a.
---@param text string
---@return integer
function random.hash(text)
  local hash = 0xcbf29ce484222325
  for i = 1, #text do hash = (hash ~ text:byte(i)) * 0x100000001b3 end
  return hash
end

---@class albedo.Random
---@field seed integer
---@field state integer
local Random = {}

local meta = {}

function meta.__index(_, key)
  return Random[key]
    or mistake.raise("a generator has no '%s'%s", key, mistake.suggestion(key, Random))
end

---64 bits, by SplitMix64.
---@param generator any
---@return integer
local function draw_bits(generator)
  if getmetatable(generator) ~= meta then
    mistake.raise "a generator's functions are methods: write random:pose(...), with a colon"
  end
  generator.state = generator.state + 0x9e3779b97f4a7c15
  local bits = generator.state
  bits = (bits ~ bits >> 30) * 0xbf58476d1ce4e5b9
  bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
  return bits ~ bits >> 31
end

---From 0 up to 1.
---@param generator any
---@return number
local function draw(generator) return (draw_bits(generator) >> 11) * 0x1p-53 end

local integer = check.that("a whole number", function(n)
  return type(n) == "number" and math.tointeger(n)
end)

---From `low` to `high`, both included.
---@param low integer
---@param high integer
---@return integer
function Random:integer(low, high)
  local bits = draw_bits(self)
  low, high = integer("random:integer: low", low) | 0, integer("random:integer: high", high) | 0
  mistake.expect(high >= low, "random:integer: high", ("at least %d"):format(low), high)
  -- The span may need all 64 bits. Values beyond it are drawn again, so that none is favoured.
  local span, mask = high - low, high - low
  for shift = 0, 5 do mask = mask | mask >> (1 << shift) end
  while math.ult(span, bits & mask) do bits = draw_bits(self) end
  return low + (bits & mask)
end

---@param low number? 0 and 1 if both are left out
---@param high number?
---@return number
function Random:number(low, high)
  local fraction = draw(self)
  if low == nil and high == nil then return fraction end
  low, high = check.number("random:number: low", low), check.number("random:number: high", high)
  return low + (high - low) * fraction
end

---@return albedo.Vector
function Random:direction()
  local y, angle = 2 * draw(self) - 1, 2 * math.pi * draw(self)
  local across = math.sqrt(1 - y * y)
  return vector.new(across * math.cos(angle), y, across * math.sin(angle))
end

---Uniform over all rotations, by Shoemake's method.
---@return albedo.Rotation
function Random:rotation()
  local share, first, second = draw(self), 2 * math.pi * draw(self), 2 * math.pi * draw(self)
  local a, b = math.sqrt(1 - share), math.sqrt(share)
  local x, y = a * math.sin(first), a * math.cos(first)
  return vector.rotation(x, y, b * math.sin(second), b * math.cos(second))
end

---A point within `reach` of the origin along each axis.
---@param reach any a number, or one for each axis
---@return albedo.Vector
function Random:point(reach)
  local x, y, z = 2 * draw(self) - 1, 2 * draw(self) - 1, 2 * draw(self) - 1
  if type(reach) == "number" then reach = { reach, reach, reach } end
  reach = check.vector("random: the reach", reach)
  return vector.new(x * reach.x, y * reach.y, z * reach.z)
end

---@param reach any
---@return albedo.Vector pos
---@return albedo.Rotation rot
function Random:pose(reach) return Random.point(self, reach), Random.rotation(self) end

---@param stage albedo.Stage
---@param seed integer
---@return albedo.Random
local function generator(stage, seed)
  table.insert(stage.seeds, seed)
  return setmetatable({ seed = seed, state = seed }, meta)
end

---@return integer?
local function seed_from_environment()
  local text = os.getenv "ALBEDO_SEED"
  if not text or text == "" then return nil end
  return math.tointeger(check.whole("ALBEDO_SEED", tonumber(text) or text))
end

---The scene's own generator or, with a seed, a new one.
---@param stage albedo.Stage
---@param seed any?
---@return albedo.Random
function random.random(stage, seed)
  if seed ~= nil then return generator(stage, check.whole("s:random: the seed", seed) | 0) end
  stage.random = stage.random
    or generator(stage, stage.seed or seed_from_environment() or random.hash(stage.name) >> 34)
  return stage.random
end

return random
