-- Parameter sweeps: one scene for each combination of values.
local check = require "albedo.scene.check"
local mistake = require "albedo.scene.mistake"

local MAX_CASES = 100000

local values_of = check.list_of(check.anything, 1)

---A value in a scene's name, which must be the same in every run.
---@param value any
---@param index integer
---@return string
local function label(value, index)
  if type(value) == "number" then return ("%.14g"):format(value) end
  if type(value) == "string" or type(value) == "boolean" then return tostring(value) end
  local name = check.field(value, "name")
  if type(name) == "string" then return name end
  local is_vector, v = pcall(check.vector, "", value)
  return is_vector and tostring(v) or "#" .. index
end

---@param parameters table
---@return string[] names sorted
---@return integer count of combinations
local function measure(parameters)
  local names, count = {}, 1
  for name, values in pairs(parameters) do
    mistake.expect(type(name) == "string", "scene: each parameter", "a named list", values)
    count = count * #values_of("scene: the parameter " .. name, values)
    if count > MAX_CASES then mistake.raise("scene: a sweep may have %d cases", MAX_CASES) end
    names[#names + 1] = name
  end
  if #names == 0 then mistake.raise "scene: a sweep needs a parameter, such as { x = { 1, 2 } }" end
  table.sort(names)
  return names, count
end

---@param name string
---@param parameters table lists of values, by name
---@param play fun(s: table, case: table)
---@param define fun(name: string, play: fun(s: table))
return function(name, parameters, play, define)
  local names, count = measure(parameters)
  local call = mistake.calling_from_caller()
  local strict = {
    __index = function(_, key)
      mistake.raise("this sweep has no '%s'%s", key, mistake.suggestion(key, parameters))
    end,
  }
  for number = 0, count - 1 do
    local case, labels, rest = {}, {}, number
    for i = #names, 1, -1 do
      local values = parameters[names[i]]
      local index = rest % #values + 1
      case[names[i]], rest = values[index], rest // #values
      labels[i] = names[i] .. "=" .. label(values[index], index)
    end
    setmetatable(case, strict)
    local full_name = ("%s [%s]"):format(name, table.concat(labels, ", "))
    call(define, full_name, function(s) play(s, case) end)
  end
end
