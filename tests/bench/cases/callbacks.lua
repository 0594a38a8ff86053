-- C calls a Lua function: with a number and for a number, or with a fresh host object.
local cases = { "number", "object" }

function cases.number(m, n)
  return function() assert(m.host_repeat(function(value) return value + 1 end, n) == n) end
end

function cases.object(m, n)
  return function()
    local visits = 0
    m.host_visit(function() visits = visits + 1 end, n)
    assert(visits == n)
  end
end

return cases
