local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/values"

describe("an integer field", function()
  local limits = {
    i8 = { -128, 127 }, u8 = { 0, 255 }, i16 = { -32768, 32767 }, u16 = { 0, 65535 },
    i32 = { -1 << 31, (1 << 31) - 1 }, u32 = { 0, (1 << 32) - 1 },
  }
  for name, ends in pairs(limits) do
    it("holds all of " .. name .. ", and nothing beyond", function()
      local n = m.Numbers()
      for side, beyond in ipairs { -1, 1 } do
        n[name] = ends[side]
        raises("out of range", function() n[name] = ends[side] + beyond end)
        assert.equal(ends[side], n[name])
        assert.equal(ends[side], n:sum())
      end
    end)
  end

  it("is exact in 64 bits", function()
    for _, value in ipairs { math.mininteger, math.maxinteger, (1 << 53) + 1 } do
      local n = m.Numbers { i64 = value, u64 = value }
      assert.same({ value, value }, { n.i64, n.u64 })
    end
    assert.is_true(m.Numbers { u64 = 0xFFFFFFFFFFFFFFFF }:is_top())
    assert.equal(math.mininteger, m.Numbers { u64 = 2.0 ^ 63 }.u64)
    raises("out of range", m.Numbers, { i64 = 2.0 ^ 63 })
    raises("out of range", m.Numbers, { u64 = 2.0 ^ 64 })
  end)

  it("takes a whole float, and nothing else that is no integer", function()
    local n = m.Numbers()
    for _, name in ipairs { "u8", "i32", "u32", "i64", "u64" } do
      n[name] = 3.0
      for _, bad in ipairs { 0.5, 0 / 0, math.huge, "4", true, {} } do
        raises("Numbers." .. name .. ": ", function() n[name] = bad end)
      end
      assert.equal("3", tostring(n[name]))
    end
  end)
end)

describe("a field", function()
  it("rounds to float, but does not overflow", function()
    local n = m.Numbers { f32 = 0.1, f64 = 0.1, widest = 0.1 }
    assert.same({ string.unpack("f", string.pack("f", 0.1)), 0.1, 0.1 }, { n.f32, n.f64, n.widest })
    raises("out of range for float", function() n.f32 = -1e39 end)
    n.f32, n.f64 = math.huge, 2
    assert.equal(math.huge, n.f32)
    assert.equal("float", math.type(n.f64))
  end)

  it("takes only a boolean for a bool", function()
    local n = m.Numbers()
    assert.is_false(n.on)
    n.on = true
    raises("expected boolean, got number", function() n.on = 0 end)
    raises("expected boolean, got nil", function() n.on = nil end)
    assert.is_true(n.on)
  end)

  it("may be a bit-field", function()
    local b = m.Bits()
    b.low, b.negative, b.on, b.wide, b.level = 7, -16, true, (1 << 40) - 1, 9
    assert.equal(7 - 16 + 1 + (1 << 40) - 1, b:sum())
    for name, bad in pairs { low = 8, negative = 16, wide = 1 << 40, level = 10 } do
      raises("out of range", function() b[name] = bad end)
    end
    b.negative = 0
    assert.same({ low = 7, negative = 0, on = true, wide = (1 << 40) - 1, level = 9 },
      albedo.totable(b))
  end)

  it("may be packed", function()
    local p = m.Packed { lead = 1 }
    p.real, p.whole, p.vec.z, p.pair[2] = 0.5, 20, 300, 4000
    assert.equal(4321.5, p:sum())
    assert.equal(90000, p.vec:dot(p.vec))
    raises("misaligned", function() p.vec:clear() end)
  end)

  it("may be over-aligned", function()
    for i = 1, 20 do
      local twice = m.Aligned { lanes = { i } }:twice()
      assert.equal(2 * i, twice.lanes[1])
      assert.is_true(twice:is_right() and m.Aligned():is_right() and albedo.copy(twice):is_right())
      assert.is_true(albedo.array(m.Aligned, i)[i]:is_right())
    end
  end)

  it("may have a name too long for Lua to intern", function()
    local names, stem = m.Names(), "a_name_that_is_longer_than_forty_bytes_"
    for i = 1, 50 do
      names[stem .. "number_one"], names[stem .. "number_two"] = i, -i
      names[stem .. "for_a_struct"].y = 2 * i
      collectgarbage "step"
      assert.equal(i, names.a_name_that_is_longer_than_forty_bytes_number_one)
      assert.equal(-i, names[stem .. "number_two"])
      assert.equal(2 * i, names[stem .. "for_a_struct"].y)
    end
  end)

  it("may be renamed, skipped, hidden, anonymous or a Lua keyword", function()
    local names = m.Names { ["end"] = 1, renamed = 2, quiet = 3, inner = 4, unnamed = { 5 } }
    assert.same({ 1, 2, 3, 4, 5 },
      { names["end"], names.renamed, names.quiet, names.inner, names.unnamed.depth })
    for _, name in ipairs { "in_c", "secret", "inner\0" } do
      raises("Names has no field", function() return names[name] end)
    end
  end)

  it("may be one of 200", function()
    local wide, fields = m.Wide(), albedo.fields(m.Wide)
    assert.equal(200, #fields)
    for i, field in ipairs(fields) do wide[field.name] = i <= 150 and i or { z = i } end
    local kept = wide.t9
    common.collect()
    for i, field in ipairs(fields) do
      assert.equal(i, i <= 150 and wide[field.name] or wide[field.name].z)
    end
    assert.is_true(rawequal(kept, wide.t9))
  end)

  it("keeps to its range, ends included", function()
    local ship = m.Ship { hull = 0 }
    ship.hull = 100
    for _, bad in ipairs { -0.001, 100.001, 0 / 0, math.huge } do
      raises("out of range (0 to 100)", function() ship.hull = bad end)
    end
    assert.equal(100, ship.hull)
  end)

  it("stays finite however it is written", function()
    local fleet = m.Fleet()
    local pos = fleet.escorts[2].pos
    raises("finite", function() pos.x = 0 / 0 end)
    raises("finite", function() fleet.flagship.pos = { y = math.huge } end)
    raises("finite", function() fleet.flagship.pos = m.Vec3(0, 0, -math.huge) end)
    raises("finite", function() fleet.escorts = { { pos = { 0 / 0 } } } end)
    assert.is_true(albedo.equal(m.Fleet(), fleet))
  end)

  it("stays read-only however it is written", function()
    local fleet = m.Fleet { founded = 1900 }
    fleet.flagship:launch(7)
    raises("read-only", function() fleet.founded = 1 end)
    raises("read-only", function() fleet.home.x = 1 end)
    raises("read-only", function() fleet.flagship = { id = 8 } end)
    raises("read-only", function() fleet.flagship = m.Ship() end)
    raises("writable", function() fleet.home:clear() end)
    fleet.flagship = { hull = 5 }
    assert.same({ 1900, 7, 5 }, { fleet.founded, fleet.flagship.id, fleet.flagship.hull })
  end)
end)
