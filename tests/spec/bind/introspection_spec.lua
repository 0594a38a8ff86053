local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local m = require("tests.spec.support.modules").fixture "bind/values"

describe("meta on a typedef", function()
  it("reaches the fields of that type, unless they have the key", function()
    local dials = require("tests.spec.support.modules").from_text [[
      typedef float Angle ALB(meta(widget, "dial"), meta(unit, "rad"));
      typedef Angle Yaw ALB(meta(unit, "deg"));
      typedef struct Gun { Angle tilt; Yaw yaw; Angle roll ALB(meta(widget, "bar")); } Gun;
    ]]
    local meta = {}
    for i, field in ipairs(albedo.fields(dials.Gun)) do meta[i] = field.attributes.meta end
    assert.same({ { widget = "dial", unit = "rad" }, { widget = "dial", unit = "deg" },
      { widget = "bar", unit = "rad" } }, meta)
  end)
end)

describe("pairs", function()
  it("gives the fields in order, with their values", function()
    local ship, seen = m.Ship { hull = 5, name = "Ada" }, {}
    for name, value in pairs(ship) do seen[name] = value end
    assert.same({ "pos", "hull", "id", "name", "kind" }, common.keys(ship))
    assert.is_true(seen.pos == ship.pos and seen.hull == 5 and seen.name == "Ada")
  end)

  it("goes on past a NULL pointer", function()
    local party = m.Party()
    assert.same({ "members", "leader" }, common.keys(party))
  end)
end)

describe("tostring", function()
  it("shows the fields", function()
    assert.equal('Ship{pos = Vec3{x = 0.1, y = 2, z = 0}, hull = 5, id = 0, name = "a\\"b", '
      .. "kind = KIND_BOX}", tostring(m.Ship { { 0.1, 2 }, 5, name = 'a"b', kind = 1 }))
    assert.equal("int[2]{1, 2}", tostring(albedo.array("int", { 1, 2 })))
    assert.equal("Ship", tostring(m.Ship))
  end)

  it("shows an unsigned number as unsigned", function()
    assert.matches("u64 = 18446744073709551615,", tostring(m.Numbers { u64 = -1 }))
  end)

  it("stays short for a large object", function()
    assert.is_true(#tostring(albedo.array(m.Wide, 1000)) < 10000)
  end)
end)

describe("the albedo table", function()
  it("finds a type by name", function()
    assert.equal(m.Ship, albedo.type "Ship")
    assert.equal(m.Ship, albedo.type "values.Ship")
    assert.equal(albedo.type "const char *", albedo.fields(m.Text)[4].type)
  end)

  it("describes a type", function()
    local T = m.Aligned
    assert.same({ "Aligned", "struct", 64, 64 }, { T.name, T.kind, T.size, T.align })
    assert.same({ "A vessel.", 2, "enum" }, { m.Ship.doc, m.Ship.attributes.version, m.Kind.kind })
  end)

  it("gives the type of an object, and nil for anything else", function()
    assert.equal(m.Vec3, albedo.typeof(m.Ship().pos))
    for _, other in ipairs { 1, "Vec3", {}, io.stdout, m.Vec3, albedo.null } do
      assert.is_nil(albedo.typeof(other))
      assert.is_false(albedo.valid(other))
    end
  end)

  it("lists fields with their place, text and attributes", function()
    local fields = albedo.fields(m.Ship)
    local hull = fields[2]
    assert.same({ "hull", "float", 12, "What is left.", false, true },
      { hull.name, hull.type.name, hull.offset, hull.doc, hull.readonly, fields[3].readonly })
    assert.same({ range = { 0, 100 }, was = { "health" }, meta = { unit = "percent" } },
      hull.attributes)
    assert.equal(5, albedo.fields("Bits")[2].bits)
    assert.equal(-2, albedo.fields(m.Kind)[4].value)
  end)

  it("copies an object, a member or a const into a value of its own", function()
    local ship = m.Ship { pos = { 1 } }
    ship:launch(7)
    local whole, part, up = albedo.copy(ship), albedo.copy(ship.pos), albedo.copy(m.world_up)
    ship.pos.x, up.y = 2, 3
    assert.same({ 1, 7, 1, 1 }, { whole.pos.x, whole.id, part.x, m.world_up.y })
  end)

  it("compares contents", function()
    local a, b = m.Grid { cells = { {}, { 1 } } }, m.Grid { cells = { {}, { 1 } } }
    assert.is_true(albedo.equal(a, b))
    b.cube[2][3][4] = 1
    assert.is_false(albedo.equal(a, b))
    assert.is_true(albedo.equal(m.Text { title = "a" }, m.Text { title = "a" }))
    assert.is_false(albedo.equal(m.Vec3(), m.Money()))
    assert.is_false(albedo.equal(m.Vec3(), nil))
  end)

  it("makes plain tables that a constructor takes back", function()
    local ship = m.Ship { pos = { 1, 2, 3 }, name = "Ada", kind = "KIND_BALL" }
    assert.same({ pos = { x = 1, y = 2, z = 3 }, hull = 0, id = 0, name = "Ada", kind = 5 },
      albedo.totable(ship))
    for _, object in ipairs { ship, m.Player(), m.Text { title = "t" }, m.Bits(1, -1), m.Grid() } do
      assert.is_true(albedo.equal(object, albedo.typeof(object)(albedo.totable(object))))
    end
  end)

  it("keeps metatables from scripts", function()
    for _, value in ipairs { m.Vec3(), m.Grid().row, m.Vec3, m } do
      assert.equal("string", type(getmetatable(value)))
    end
  end)
end)
