-- Removes what Lua itself does differently in each process, so that a scene plays the same in any.
local repeatable = {}

local randomseed = math.randomseed

function repeatable.reseed() randomseed(0) end

---`pairs`, with numbers and then strings in ascending order, and any other keys last.
---@param value any
---@return any ...
function repeatable.pairs(value)
  if type(value) ~= "table" or rawget(debug.getmetatable(value) or {}, "__pairs") then
    local ok, iterate, state, first = pcall(pairs, value)
    if not ok then error(iterate, 2) end
    return iterate, state, first
  end
  local keys, strings, others = {}, {}, {}
  for key in next, value do
    local kind = type(key)
    local list = kind == "number" and keys or kind == "string" and strings or others
    list[#list + 1] = key
  end
  table.sort(keys)
  table.sort(strings)
  table.move(strings, 1, #strings, #keys + 1, keys)
  table.move(others, 1, #others, #keys + 1, keys)
  local at = 0
  return function()
    repeat at = at + 1 until keys[at] == nil or rawget(value, keys[at]) ~= nil
    if keys[at] ~= nil then return keys[at], rawget(value, keys[at]) end
  end, value, nil
end

return repeatable
