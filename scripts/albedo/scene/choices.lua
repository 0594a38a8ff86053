-- The generator that s:for_all gives to `draw`. It keeps each value that it gives, and can give
-- an edited list of them again. A case is shrunk by editing that list, so every smaller case is
-- one that `draw` could have made.
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local choices = {}

---@class albedo.Choice
---@field kind "number"|"integer"|"direction"|"rotation"
---@field low number? of a number or an integer
---@field high number?
---@field value any a number, the three of a direction, or a rotation as a scene may write it
---@field rank integer? its place among the simpler forms of the value that was first drawn

---How each rotation that was made from an axis and degrees is written.
---@type table<albedo.Rotation, table>
choices.spelling = setmetatable({}, { __mode = "k" })

local MOST_DIGITS = 9

---The numbers with fewer digits on each side of `x`, the roundest first.
---@param x number
---@return number[]
local function rounded(x)
  local list = { 0.0 }
  for digits = -math.floor(math.log(math.max(math.abs(x), 1), 10)), MOST_DIGITS do
    local scale = 10.0 ^ digits
    local nearest = (x * scale + 0.5) // 1
    for _, whole in ipairs { nearest, nearest + (nearest < x * scale and 1 or -1) } do
      list[#list + 1] = tonumber(("%.15g"):format(whole / scale)) + 0.0
    end
  end
  return list
end

---@param v albedo.Vector
---@param digits integer
---@return number[]? nil if nothing is left of it
local function rounded_direction(v, digits)
  local largest, list = math.max(math.abs(v.x), math.abs(v.y), math.abs(v.z)), {}
  for i, part in ipairs { v.x, v.y, v.z } do
    list[i] = largest > 0 and tonumber(("%." .. digits .. "f"):format(part / largest)) + 0.0 or 0
  end
  return largest > 0 and list or nil
end

local AXES = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { -1, 0, 0 }, { 0, -1, 0 }, { 0, 0, -1 } }

---Each gives the simpler forms of a choice's value, the simplest first.
---@type table<string, fun(choice: albedo.Choice): any[]>
choices.simpler = {}

function choices.simpler.number(choice)
  local list = {}
  for _, value in ipairs(rounded(choice.value)) do
    if value == choice.value then break end
    if value >= choice.low and value <= choice.high then list[#list + 1] = value end
  end
  return list
end

function choices.simpler.direction(choice)
  local list = table.move(AXES, 1, #AXES, 1, {})
  for digits = 0, 4 do list[#list + 1] = rounded_direction(vector.copy(choice.value), digits) end
  return list
end

function choices.simpler.rotation(choice)
  local q, list = check.rotation("", choice.value), { { 0, 0, 0, 1 } }
  for _, degrees in ipairs { 90, 45, -45, 30, -30 } do
    for i = 1, 3 do list[#list + 1] = { axis = AXES[i], degrees = degrees } end
  end
  local degrees = math.deg(2 * math.atan(vector.copy(q):length(), q.w))
  for digits, step in ipairs { 15, 1, 1, 0.125, 0.125 } do
    local axis = rounded_direction(vector.copy(q), math.max(digits - 2, 0))
    list[#list + 1] = axis and { axis = axis, degrees = (degrees / step + 0.5) // 1 * step }
  end
  return list
end

---@param kind string
---@param low number?
---@param high number?
---@return any
local function simplest(kind, low, high)
  if kind == "direction" then return AXES[1] end
  if kind == "rotation" then return { 0, 0, 0, 1 } end
  if kind == "integer" then return low end
  ---@cast low -nil
  local middle = (low + high) / 2
  return choices.simpler.number { kind = kind, low = low, high = high, value = middle }[1] or middle
end

---@class albedo.Chooser
---@field seed integer
---@field source albedo.Random gives new values, and checks the arguments of every call
---@field given albedo.Choice[]? gives old ones instead
---@field made albedo.Choice[]
local Chooser = {}

local meta = {}

---@param key any
---@return any
function meta.__index(_, key)
  return Chooser[key]
    or mistake.raise("a generator has no '%s'%s", key, mistake.suggestion(key, Chooser))
end

---@param chooser any
---@return albedo.Random
local function source_of(chooser)
  if getmetatable(chooser) ~= meta then
    mistake.raise "a generator's functions are methods: write random:pose(...), with a colon"
  end
  return chooser.source
end

---@param chooser albedo.Chooser
---@param kind string
---@param value any newly drawn
---@param low number?
---@param high number?
---@return any value
local function choose(chooser, kind, value, low, high)
  local given = rawget(chooser, "given")
  local old = given and given[#chooser.made + 1]
  local fits = old and old.kind == kind and (not low or old.value >= low and old.value <= high)
  if given then value = fits and old.value or simplest(kind, low, high) end
  local rank = fits and old.rank or given and not fits and 1 or nil
  table.insert(chooser.made, { kind = kind, low = low, high = high, value = value, rank = rank })
  return value
end

---@param low number?
---@param high number?
---@return number
function Chooser:number(low, high)
  local value = source_of(self):number(low, high)
  low, high = low or 0, high or 1
  return choose(self, "number", value, math.min(low, high), math.max(low, high))
end

---@param low integer
---@param high integer
---@return integer
function Chooser:integer(low, high)
  local value = source_of(self):integer(low, high)
  return choose(self, "integer", value, low | 0, high | 0)
end

---@return albedo.Vector
function Chooser:direction()
  return check.direction("", choose(self, "direction", source_of(self):direction()))
end

---@return albedo.Rotation
function Chooser:rotation()
  local written = choose(self, "rotation", source_of(self):rotation())
  local rotation = check.rotation("", written)
  choices.spelling[rotation] = written.axis and written or nil
  return rotation
end

---@param reach any a number or a vector
---@return albedo.Vector
function Chooser:point(reach)
  local drawn = source_of(self):point(reach)
  reach = check.vector("", type(reach) == "number" and { reach, reach, reach } or reach)
  local function part(axis)
    return choose(self, "number", drawn[axis], -math.abs(reach[axis]), math.abs(reach[axis]))
  end
  return vector.new(part "x", part "y", part "z")
end

---@param reach any
---@return albedo.Vector, albedo.Rotation
function Chooser:pose(reach) return Chooser.point(self, reach), Chooser.rotation(self) end

---@param source albedo.Random
---@param given albedo.Choice[]?
---@return albedo.Chooser
function choices.chooser(source, given)
  return setmetatable({ seed = source.seed, source = source, given = given, made = {} }, meta)
end

return choices
