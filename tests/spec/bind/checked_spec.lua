-- A name's first write goes the general way, and later ones a quick way. Both must check the same.
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/gauges"

local function accepts(object, field, ...)
  for _, value in ipairs { ... } do
    for _ = 1, 2 do object[field] = value end
    assert.near(value, object[field], math.abs(value) * 1e-7)
  end
end

local function refuses(object, field, message, ...)
  local before = object[field]
  for _, value in ipairs { ... } do
    for _ = 1, 2 do raises(message, function() object[field] = value end) end
    assert.equal(before, object[field])
  end
end

describe("a repeated write", function()
  it("obeys a range, in the field's own precision", function()
    local needle = m.Needle()
    accepts(needle, "angle", -10, 0.1, needle.angle, -2.5)
    refuses(needle, "angle", "out of range", -10.001, 0.1001, 0 / 0, math.huge, 1e300)
    accepts(needle, "exact", 0, 1, 0.25)
    refuses(needle, "exact", "out of range", -1e-300, 1 + 2 ^ -52, 0 / 0)
  end)

  it("obeys `finite`", function()
    local needle = m.Needle()
    accepts(needle, "drift", 3e38, -1, 0.5)
    refuses(needle, "drift", "expected a finite number", 0 / 0, math.huge, -math.huge)
    refuses(needle, "drift", "out of range for float", 1e39)
    refuses(needle, "drift", "expected number", "1")
  end)

  it("takes only whole numbers for an integer", function()
    local needle = m.Needle()
    accepts(needle, "notch", -3, 3, 2.0)
    refuses(needle, "notch", "out of range", -4, 4, (1 << 32) + 1)
    refuses(needle, "notch", "expected integer", 0.5)
  end)

  it("obeys the fields around it too", function()
    local panel = m.Panel()
    local needle = panel.tight.needle
    accepts(needle, "free", 0, 2)
    refuses(needle, "free", "out of range (0 to 2)", -0.5, 2.5)
    accepts(needle, "notch", 0, 2)
    refuses(needle, "notch", "out of range (0 to 2)", -1, 3)
    accepts(needle, "exact", 1)
    refuses(needle, "exact", "out of range (0 to 1)", 1.5)
    accepts(panel.steady, "free", 1e30)
    refuses(panel.steady, "free", "expected a finite number", math.huge, 0 / 0)
    accepts(panel.steady, "count", -1 << 31)
    refuses(panel.steady, "count", "out of range for int", 1 << 31)
  end)

  it("leaves what is read-only", function()
    local panel = m.Panel()
    refuses(panel.steady, "serial", "read-only", 1)
    refuses(panel.sealed, "notch", "read-only", 1)
    refuses(panel.sealed, "free", "read-only", 1.5)
  end)
end)
