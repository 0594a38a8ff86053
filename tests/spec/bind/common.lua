-- What the specs of the Lua layer share.
local common = {}

--- Collects until finalizers, and whatever they let go of, are done.
function common.collect()
  for _ = 1, 4 do collectgarbage() end
end

--- Gives a function that collects, and then says whether `value` is still there.
function common.watch(value)
  local weak = setmetatable({ value }, { __mode = "v" })
  return function()
    common.collect()
    return weak[1] ~= nil
  end
end

--- The keys that `pairs` gives, in its order.
function common.keys(value)
  local keys = {}
  for key in pairs(value) do keys[#keys + 1] = key end
  return keys
end

return common
