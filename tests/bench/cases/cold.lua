-- Objects that are used once, which no cache can help: a new value, or a host's object that the
-- script has not seen before.
local cases = { "make", "get", "nested", "method" }

function cases.make(m, n)
  local make = m.Body
  return function()
    for _ = 1, n do make() end
  end
end

function cases.get(m, n)
  local make = m.Body
  return function()
    for _ = 1, n do local _ = make().mass end
  end
end

function cases.nested(m, n)
  local make = m.Body
  return function()
    for _ = 1, n do local _ = make().pos.x end
  end
end

function cases.method(m, n)
  local make = m.Body
  return function()
    for _ = 1, n do make():push(1.0) end
  end
end

-- Lukewarm: wherever a cache is built, one of these pays for it and gains little. Counted per use.
for _, uses in ipairs { 5, 20, 100 } do
  local name = uses .. " uses"
  table.insert(cases, name)
  cases[name] = function(m, n)
    local make = m.Body
    return function()
      for _ = 1, n // uses do
        local b = make()
        for _ = 1, uses do local _ = b.pos.x end
      end
    end
  end
end

return cases
