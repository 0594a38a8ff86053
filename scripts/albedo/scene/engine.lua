-- Loads a user's adapter, and checks it.
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"

local engine = {}

local SHAPES = {
  plane = true, sphere = true, box = true, capsule = true, cylinder = true,
  hull = true, mesh = true,
}

local option_names = check.list_of(check.string, 0)

---@type table<string, albedo.Check>
local MEMBERS = {
  name = check.string,
  shapes = check.list_of(check.one_of(SHAPES), 1),
  options = function(what, value)
    return type(value) == "function" and value or option_names(what, value)
  end,
}
for name in ("new_world free_world add remove has state geometry contact place drive step gravity "
  .. "contacts raycast force torque impulse joint hash exact"):gmatch "%S+" do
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
