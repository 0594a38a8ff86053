-- Checks what a scene passes in. Each check returns the value in its plain form.
local mistake = require "albedo.scene.mistake"
local vector = require "albedo.scene.vector"

local check = {}

---`what` names the method and its argument or option.
---@alias albedo.Check fun(what: string, value: any): any

local MAX_SECONDS = 1e6

---@param wanted string
---@param accept fun(value: any): any
---@return albedo.Check
function check.that(wanted, accept)
  return function(what, value)
    mistake.expect(accept(value), what, wanted, value)
    return value
  end
end

---@param wanted string
---@param low number
---@param high number
---@return albedo.Check
local function range(wanted, low, high)
  return check.that(wanted, function(n) return type(n) == "number" and n >= low and n <= high end)
end

local LARGEST, SMALLEST = 1e300, 1e-300
check.number = range("a finite number", -LARGEST, LARGEST)
check.positive = range("a finite number above 0", SMALLEST, LARGEST)
check.not_negative = range("a finite number, 0 or more", 0, LARGEST)
check.fraction = range("a number from 0 to 1", 0, 1)
check.seconds = range("a number of seconds from 0 to 1e6", 0, MAX_SECONDS)
check.timestep = range("a number of seconds from 1e-6 to 1, such as 1 / 60", 1e-6, 1)
check.whole = check.that("a whole number, 0 or more", function(n)
  return type(n) == "number" and math.tointeger(n) and n >= 0
end)
check.string = check.that("a string", function(value) return type(value) == "string" end)
check.boolean = check.that("true or false", function(value) return type(value) == "boolean" end)
check.table = check.that("a table", function(value) return type(value) == "table" end)
check.callable = check.that("a function", function(value) return type(value) == "function" end)

---@type albedo.Check
function check.anything(_, value) return value end

---@param names table<string, any> its keys are the choices
---@return albedo.Check
function check.one_of(names)
  return function(what, value)
    if names[check.string(what, value)] then return value end
    mistake.raise("%s cannot be '%s'%s", what, value, mistake.suggestion(value, names))
  end
end

---@param what string
---@param key any
---@param value any
---@param checks table<string, albedo.Check>
---@return any
local function entry(what, key, value, checks)
  mistake.expect(type(key) == "string", what .. ": each option", "named", value)
  if not checks[key] then
    mistake.raise("%s has no option '%s'%s", what, key, mistake.suggestion(key, checks))
  end
  return checks[key](what .. ": " .. key, value)
end

---@param a any
---@param b any
---@return boolean
local function by_text(a, b) return tostring(a) < tostring(b) end

---Checks a table of options, which may be nil, and returns a checked copy.
---@param what string
---@param options any
---@param checks table<string, albedo.Check>
---@param required string[]?
---@return table
function check.options(what, options, checks, required)
  if options == nil then options = {} end
  local keys, checked = {}, {}
  for key in pairs(check.table(what .. ": the options", options)) do keys[#keys + 1] = key end
  table.sort(keys, by_text) -- so that every run reports the same mistake
  for _, key in ipairs(keys) do
    checked[key] = mistake.at_entry(options, key, entry, what, key, options[key], checks)
  end
  for _, name in ipairs(required or {}) do
    if checked[name] == nil then mistake.raise("%s needs the option '%s'", what, name) end
  end
  return checked
end

---@param element albedo.Check
---@param least integer
---@return albedo.Check
function check.list_of(element, least)
  return function(what, list)
    local checked = {}
    for key in pairs(check.table(what, list)) do
      if type(key) ~= "number" or key % 1 ~= 0 or key < 1 or key > #list then
        mistake.raise("%s must be a list, but has the key '%s'", what, tostring(key))
      end
    end
    for i = 1, #list do
      checked[i] = mistake.at_entry(list, i, element, ("%s[%d]"):format(what, i), list[i])
    end
    if #list < least then mistake.raise("%s must have at least %d, got %d", what, least, #list) end
    return checked
  end
end

---@param value any
---@param key string
---@return any
local function index(value, key) return value[key] end

---A field, or nil: an engine's struct raises when asked for one that it lacks.
---@param value any
---@param key string
---@return any
function check.field(value, key)
  local ok, result = pcall(index, value, key)
  if ok then return result end
end

local XYZ, XYZW = { "x", "y", "z" }, { "x", "y", "z", "w" }
local DEFAULTS = { x = 0, y = 0, z = 0, w = 1 }

---@param what string
---@param value any a list, a table of named components, or a struct
---@param names string[]
---@param number albedo.Check
---@return number ...
local function components(what, value, names, number)
  local is_table, count, listed = type(value) == "table", 0, 0
  if is_table then
    for key in pairs(value) do
      if type(key) == "number" then
        listed = listed + 1
      elseif not DEFAULTS[key] or key == "w" and names == XYZ then
        mistake.raise("%s has no '%s': write {%s}", what, tostring(key), table.concat(names, ", "))
      end
      count = count + 1
    end
  end
  local struct = not is_table and check.field(value, "x") and check.field(value, names[#names])
  if not (struct or count > 0 and listed == 0 or listed == #names and count == listed) then
    local got = is_table and ("a table of %d"):format(count) or mistake.show(value)
    local form = table.concat(names, ", ")
    mistake.raise("%s must be %d numbers {%s}, got %s", what, #names, form, got)
  end
  local list = {}
  for i, name in ipairs(names) do
    local part = value[listed > 0 and i or name]
    if part == nil and listed == 0 then part = DEFAULTS[name] end
    list[i] = number(what .. "." .. name, part)
  end
  return table.unpack(list)
end

---@type albedo.Check
function check.vector(what, value) return vector.new(components(what, value, XYZ, check.number)) end

check.any_number = check.that("a number", function(n) return type(n) == "number" end)

---A result to be judged, in which NaN is a wrong answer and no mistake.
---@type albedo.Check
function check.any_vector(what, value)
  return vector.new(components(what, value, XYZ, check.any_number))
end

---@type albedo.Check
function check.any_rotation(what, value)
  return vector.rotation(components(what, value, XYZW, check.any_number))
end

---@type albedo.Check
function check.direction(what, value)
  local v = check.vector(what, value)
  if v:length() == 0 then mistake.raise("%s must be a direction, got the zero vector", what) end
  return v:normalized()
end

---@type albedo.Check
function check.size(what, value) return vector.new(components(what, value, XYZ, check.positive)) end

local TURN = { axis = check.direction, angle = check.number, degrees = check.number }

---Whether a value is written as an axis and an angle.
---@param value any
---@return boolean
function check.is_turn(value)
  return type(value) == "table" and (value.axis or value.angle or value.degrees) ~= nil
end

---@type albedo.Check
function check.rotation(what, value)
  if check.is_turn(value) then
    local turn = check.options(what, value, TURN, { "axis" })
    if (turn.angle == nil) == (turn.degrees == nil) then
      mistake.raise("%s needs either 'angle', in radians, or 'degrees'", what)
    end
    return vector.turn(turn.axis, turn.angle or math.rad(turn.degrees))
  end
  local q = vector.rotation(components(what, value, XYZW, check.number))
  if q:length() == 0 then mistake.raise("%s is all zero: no rotation is {0, 0, 0, 1}", what) end
  return q:normalized()
end

---Checks a value that may be left out.
---@param test albedo.Check
---@param what string
---@param value any
---@param default any?
---@return any
function check.optional(test, what, value, default)
  if value == nil then return default end
  return test(what, value)
end

return check
