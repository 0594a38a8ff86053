-- Loads a user's adapter, and checks it.
local abilities = require "albedo.scene.abilities"
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"
local scene = require "albedo.scene"

local engine = {}

local SHAPES = { "compound", "heightfield", table.unpack(abilities.USUAL_SHAPES) }

local option_names = check.list_of(check.string, 0)

---A name that scenes will write after `s:`.
---@type albedo.Check
local function method_name(what, name)
  local is_word = type(name) == "string" and name:find "^[%a_][%w_]*$"
  mistake.expect(is_word, what, "a name that Lua can call", name)
  if scene.has_member(name) then
    mistake.raise("%s cannot be '%s', which every scene has", what, name)
  end
  return name
end

---A kind that the library has, or one of the engine's own that does not look like a slip for one.
---@param standard string[]
---@param own albedo.Check
---@return albedo.Check
local function kind_of(standard, own)
  return function(what, name)
    local text = check.string(what, name):sub(1, 64):lower()
    for _, known in ipairs(standard) do
      if name == known then return name end
      if mistake.distance(text, known) <= (#known > 5 and 2 or 1) then
        mistake.raise("%s cannot be '%s' (did you mean '%s'?)", what, name, known)
      end
    end
    return own(what, name)
  end
end

---@type albedo.Check
local function methods(what, value)
  for name, method in pairs(check.table(what, value)) do
    check.callable(what .. "." .. method_name("a method", name), method)
  end
  return value
end

local TOLERANCES = { within = check.positive, degrees = check.positive, speed = check.positive }

---@type albedo.Check
local function precision(what, value)
  if type(value) == "table" then return check.options(what, value, TOLERANCES) end
  mistake.expect(abilities.PRECISIONS[value], what, '"single", "double" or a table', value)
  return value
end

---@type table<string, albedo.Check>
local MEMBERS = {
  name = check.string,
  shapes = check.list_of(kind_of(SHAPES, method_name), 1),
  joints = check.list_of(kind_of(abilities.USUAL_JOINTS, check.string), 0),
  methods = methods,
  precision = precision,
  options = function(what, value)
    return type(value) == "function" and value or option_names(what, value)
  end,
}
for name in ("new_world free_world add remove has state geometry contact place drive step gravity "
  .. "contacts raycast force torque impulse joint hash exact set distance sweep"):gmatch "%S+" do
  MEMBERS[name] = check.callable
end

---@param path string
---@param adapter any
---@return albedo.Engine
local function checked(path, adapter)
  mistake.expect(type(adapter) == "table", "what an adapter returns", "a table", adapter)
  local result = {}
  for name, value in pairs(adapter) do
    if not MEMBERS[name] then
      mistake.raise("an adapter has no '%s'%s", name, mistake.suggestion(name, MEMBERS))
    end
    result[name] = MEMBERS[name](name, value)
  end
  for _, name in ipairs { "add", "contact" } do
    if not result[name] then mistake.raise("an adapter needs the function '%s'", name) end
  end
  result.name = result.name or path:match "([^/]*)$"
  return result
end

---An adapter can `require` the Lua files and the modules in its folder, from now on.
---@param path string
---@return albedo.Engine? engine
---@return string? problem
function engine.load(path)
  local chunk, problem = loadfile(path, "t")
  if not chunk then return nil, problem end
  local folder = path:match "^(.*/)" or "./"
  package.path = ("%s;%s?.lua"):format(package.path, folder)
  package.cpath = ("%s?.so;%s"):format(folder, package.cpath)
  local ran, adapter = pcall(chunk)
  if not ran then return nil, tostring(adapter) end
  local ok, result = pcall(checked, path, adapter)
  if ok then return result end
  return nil, ("%s: %s"):format(path, (tostring(result):gsub("^.-:%d+: ", "", 1)))
end

return engine
