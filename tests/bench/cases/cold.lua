-- Objects that are used once, which no cache can help: a new value, or a host's object that the
-- script has not seen before.
local cases = { "make", "get", "nested", "method", "ten uses" }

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

-- Lukewarm: a cache that is built early is paid for here, and then thrown away. Counted per use.
cases["ten uses"] = function(m, n)
  local make = m.Body
  return function()
    for _ = 1, n // 10 do
      local b = make()
      for _ = 1, 10 do local _ = b.pos.x end
    end
  end
end

return cases
