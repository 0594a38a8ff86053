-- What may follow a value's `.` or `:`. It runs no metamethod, property or bound function, and
-- reads no C memory: past an object it goes by types alone.
local albedo = require "albedo"
local registry = require "albedo.repl.registry"

local members = {}

local MAX_INHERITANCE = 32 -- __index tables may form a loop

---A named thing. An entry with no `value` is known by its `type`.
---@class albedo.Member
---@field kind string "type", "function", "constant", "global", "field", "property" or "method"
---@field name string
---@field doc string
---@field value any
---@field type albedo.Type?
---@field readonly boolean?

---@alias albedo.Members table<string, albedo.Member>

---The first member of a name wins. A getter and a setter make one property.
---@param found albedo.Members
---@param member albedo.Member
local function add(found, member)
  local first = found[member.name]
  if not first then
    found[member.name] = member
  elseif first.kind == "property" and member.kind == "property" then
    first.readonly = first.readonly and member.readonly
    if first.doc == "" then first.doc = member.doc end
  end
end

---@param found albedo.Members
---@param values table
---@param function_kind string
local function add_values(found, values, function_kind)
  for name, value in next, values do
    if type(name) == "string" then
      local kind = type(value) == "function" and function_kind or "field"
      add(found, { kind = kind, name = name, doc = "", value = value })
    end
  end
end

local HAS_METHODS = { struct = true, union = true, opaque = true }

---The members of a type's objects, or the constants of an enum.
---@param T albedo.Type
---@return albedo.Members
function members.of_type(T)
  local found = {}
  if not HAS_METHODS[T.kind] and T.kind ~= "enum" then return found end
  for _, field in ipairs(albedo.fields(T)) do
    add(found, { kind = field.value and "constant" or "field", name = field.name, doc = field.doc,
      type = field.type, value = field.value, readonly = field.readonly })
  end
  local owner = HAS_METHODS[T.kind] and T or nil
  while owner do
    local bound, added = registry.functions(owner)
    add_values(found, added, "method")
    for _, member in ipairs(bound) do add(found, member) end
    owner = owner.base
  end
  return found
end

---A type object has its constants, methods and statics, and its description.
---@param T albedo.Type
---@return albedo.Members
local function of_type_object(T)
  local found = {}
  for name, member in pairs(members.of_type(T)) do
    if member.value then found[name] = member end
  end
  for _, member in ipairs(registry.symbols(T) or {}) do add(found, member) end
  for name in ("name kind size align id doc base attributes"):gmatch "%S+" do
    add(found, { kind = "field", name = name, doc = "", value = T[name] })
  end
  return found
end

---@param value any
---@return albedo.Members
function members.of_value(value)
  if registry.is_type(value) then return of_type_object(value) end
  local T, array = albedo.typeof(value)
  if T then return array and {} or members.of_type(T) end
  local found, symbols = {}, registry.symbols(value)
  for _, member in ipairs(symbols or {}) do add(found, member) end
  for _ = 1, MAX_INHERITANCE do
    if type(value) == "table" then add_values(found, value, "function") end
    local meta = not symbols and debug.getmetatable(value)
    value = meta and rawget(meta, "__index")
    if type(value) ~= "table" then break end
  end
  return found
end

---@param member albedo.Member
---@return albedo.Members
function members.of_member(member)
  local T = member.type
  if member.kind == "type" then return members.of_value(T) end
  if member.value ~= nil or not T then return members.of_value(member.value) end
  if T.kind == "pointer" then T = registry.target(T) end
  return HAS_METHODS[T.kind] and members.of_type(T) or {}
end

---@param found albedo.Members
---@param wanted fun(member: albedo.Member): any
---@return string[] names of the wanted ones, in order
function members.names(found, wanted)
  local names = {}
  for name, member in pairs(found) do
    if wanted(member) then names[#names + 1] = name end
  end
  table.sort(names)
  return names
end

return members
