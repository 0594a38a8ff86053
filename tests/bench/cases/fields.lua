-- Goes round all of a type's float fields, since one field may be lucky in its hash.
local albedo = require "albedo"

local cases = { "get", "set" }

local function float_names(object, n)
  local names, keys = {}, {}
  for _, field in ipairs(albedo.fields((albedo.typeof(object)))) do
    if field.type.name == "float" then table.insert(names, field.name) end
  end
  for i = 1, n do keys[i] = names[i % #names + 1] end
  return keys
end

function cases.get(_, n, new_body)
  local b = new_body()
  local keys = float_names(b, n)
  return function()
    for i = 1, n do local _ = b[keys[i]] end
  end
end

function cases.set(_, n, new_body)
  local b = new_body()
  local keys = float_names(b, n)
  return function()
    for i = 1, n do b[keys[i]] = 1.5 end
    assert(b.mass == 1.5)
  end
end

return cases
