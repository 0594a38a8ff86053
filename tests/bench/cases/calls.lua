-- Calls of annotated functions. Each case is one call, whose first result is checked once.
local cases = {}

local EIGHT = { 1, 2, 3, 4, 5, 6, 7, 8 }

-- `arguments(m)` gives the one or two arguments.
local function define(name, callee, expected, arguments)
  table.insert(cases, name)
  cases[name] = function(m, n)
    local f, count, a, b = m[callee], select("#", arguments(m)), arguments(m)
    assert(expected == nil or f(arguments(m)) == expected)
    if count == 1 then
      return function() for _ = 1, n do f(a) end end
    end
    return function() for _ = 1, n do f(a, b) end end
  end
end

local function floats(m)
  if package.loaded.calls ~= m then return m.floats(EIGHT) end
  return require("albedo").array("float", EIGHT)
end

define("out", "unit_locate", true, function(m) return m.unit_at(1) end)
define("out, no object", "split", 0.5, function() return 2.5 end)
define("len, array", "total", 36, floats)
define("len, string", "checksum", 8 * 97, function() return "aaaaaaaa" end)
define("len, table", "total", 36, function() return EIGHT end)
define("nullable", "unit_follow", nil, function(m) return m.unit_at(1), m.unit_at(2) end)
define("nullable, nil", "unit_follow", nil, function(m) return m.unit_at(1), nil end)
define("requires", "unit_fire", nil, function(m) return m.unit_at(1), 0.5 end)
define("handle", "entity_mass", 7, function(m) return m.entity_at(7) end)
define("handle result", "entity_at", nil, function() return 7 end)
define("string", "unit_say", nil, function(m) return m.unit_at(1), "hold the line" end)
define("string, no object", "text_width", 13, function() return "hold the line" end)
define("string result", "unit_rank", "captain", function(m) return m.unit_at(1) end)

return cases
