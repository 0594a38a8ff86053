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

describe("a repeated write of another kind", function()
  for field, limits in pairs {
    i8 = { -128, 127 }, u8 = { 0, 255 }, i16 = { -32768, 32767 }, u16 = { 0, 65535 },
    u32 = { 0, 0xFFFFFFFF }, percent = { 1, 100 }, low = { -4, 3 }, high = { 0, 2047 },
    wide = { -1, 1 },
  } do
    it("keeps " .. field .. " within its limits, and spares its neighbours", function()
      local meter, min, max = m.Meter(), limits[1], limits[2]
      accepts(meter, field, max, min)
      refuses(meter, field, "out of range", min - 1, max + 1, math.mininteger)
      refuses(meter, field, "expected", "1", true)
      accepts(meter, field, min < 0 and -1 or max)
      for name, value in pairs(meter) do
        assert.is_true(name == field or value == 0 or value == false or value == "", name)
      end
    end)
  end

  it("gives any bits to a 64-bit integer that has no range", function()
    local meter = m.Meter()
    for _, field in ipairs { "i64", "u64" } do accepts(meter, field, math.maxinteger, -1) end
    accepts(meter, "huge", 1, math.maxinteger)
    refuses(meter, "huge", "out of range", 0, -1)
  end)

  it("takes only a boolean for a bool", function()
    local meter = m.Meter()
    for _, field in ipairs { "on", "bit" } do
      for _, value in ipairs { true, false, true } do
        meter[field] = value
        assert.equal(value, meter[field])
      end
      refuses(meter, field, "expected boolean", 0, "true")
    end
    assert.same({ 0, 0 }, { meter.low, meter.high })
  end)

  it("takes only an enum's constants", function()
    local meter = m.Meter()
    accepts(meter, "gear", -1, 1)
    refuses(meter, "gear", "is not a Gear", -2, 2)
    accepts(meter, "baud", 300, 9600)
    refuses(meter, "baud", "is not a Baud", 0, 301, 9601)
  end)

  it("obeys the range of a field around it", function()
    local small = m.Bench().small
    for _, field in ipairs { "i8", "u64", "high" } do
      accepts(small, field, 0, 2)
      refuses(small, field, "out of range (0 to 2)", 3)
    end
  end)

  it("copies a struct only of the field's type, and checks it where it must", function()
    local bench = m.Bench()
    for i = 3, 5 do
      bench.meter = m.Meter { u16 = i, label = "abc" }
      bench.spare = bench.meter
      assert.same({ i, "abc" }, { bench.spare.u16, bench.spare.label })
      raises("expected Meter", function() bench.meter = m.Needle() end)
      bench.small = m.Meter()
      raises("out of range (0 to 2)", function() bench.small = bench.meter end)
    end
  end)
end)
