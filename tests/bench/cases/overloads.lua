-- Calls of a C++ method that has four overloads. Each NAME has a twin NAME_plain, which calls a
-- method with the same parameters and no overload.
local cases = { "number", "pair", "vector" }

local function calling(method, arguments)
  local loop = assert(load(([[local counter, v, n = ...
    for _ = 1, n do counter:%s(%s) end]]):format(method, arguments)))
  return function(m, n)
    local counter, v = m.Counter(), m.Vec3(1, 0, 0)
    return function()
      counter.total = 0
      loop(counter, v, n)
      assert(counter.total == n)
    end
  end
end

for case, arguments in pairs { number = "1", pair = "0.5, 0.5", vector = "v" } do
  cases[case] = calling("add", arguments)
  cases[case .. "_plain"] = calling("add_" .. case, arguments)
end

return cases
