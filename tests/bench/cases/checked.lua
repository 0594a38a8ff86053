-- Writes to fields with `range` or `finite`, and to plain ones beside them.
local cases = { "float", "int", "range", "finite", "int range", "nested finite" }

local function writing(field, value)
  return function(m, n)
    local g = m.Guarded()
    return function()
      for _ = 1, n do g[field] = value end
      assert(g[field] == value)
    end
  end
end

cases.float, cases.int = writing("mass", 1.5), writing("id", 3)
cases.range, cases.finite = writing("hull", 1.5), writing("speed", 1.5)
cases["int range"] = writing("ammo", 3)

cases["nested finite"] = function(m, n)
  local g = m.Guarded()
  return function()
    for _ = 1, n do g.pos.x = 1.5 end
    assert(g.pos.x == 1.5)
  end
end

return cases
