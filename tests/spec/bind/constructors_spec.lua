local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/values"

local function xyz(v) return { v.x, v.y, v.z } end

describe("a constructor", function()
  it("zeroes what it is not given", function()
    assert.same({ 0, 0, 0 }, xyz(m.Vec3()))
    assert.same({ 0, 0, 0 }, xyz(m.Vec3 {}))
    assert.same({ 1, 0, 0 }, xyz(m.Vec3(1)))
  end)

  it("takes arguments, a list, names, or both", function()
    assert.same({ 1, 2, 3 }, xyz(m.Vec3(1, 2, 3)))
    assert.same({ 1, 2, 3 }, xyz(m.Vec3 { 1, 2, 3 }))
    assert.same({ 1, 2, 3 }, xyz(m.Vec3 { z = 3, x = 1, y = 2 }))
    assert.same({ 1, 0, 3 }, xyz(m.Vec3 { 1, z = 3 }))
  end)

  it("copies an object of its type", function()
    local original = m.Vec3(1, 2, 3)
    local copy = m.Vec3(original)
    original.x = 9
    assert.same({ 1, 2, 3 }, xyz(copy))
  end)

  it("takes an object for its first field", function()
    assert.same({ 1, 2, 3 }, xyz(m.Ship(m.Vec3(1, 2, 3)).pos))
  end)

  it("nests tables and objects", function()
    local fleet = m.Fleet { escorts = { m.Ship { name = "one" }, { pos = { y = 4 } } } }
    assert.same({ "one", 4 }, { fleet.escorts[1].name, fleet.escorts[2].pos.y })
  end)

  it("runs init before the script's values", function()
    assert.equal(10, m.Entity { radius = 1 }.health)
    assert.equal(3, m.Entity { health = 3 }.health)
  end)

  it("is also albedo.new", function()
    assert.same({ 0, 2, 0 }, xyz(albedo.new("Vec3", { y = 2 })))
    assert.same({ 0, 0, 0 }, xyz(albedo.new "values.Vec3"))
    assert.same({ 1, 0, 0 }, xyz(albedo.new(m.Vec3, { 1 })))
  end)

  it("refuses a table that holds itself", function()
    local endless = {}
    endless[1] = endless
    raises("expected number, got table", m.Fleet, endless)
  end)
end)

describe("a nested struct", function()
  it("writes through at any depth", function()
    local fleet = m.Fleet()
    local pos = fleet.escorts[2].pos
    pos.x = 5
    fleet.escorts[2].pos.y = 6
    assert.same({ 5, 6, 0 }, xyz(albedo.totable(fleet).escorts[2].pos))
    assert.same({ 0, 0, 0 }, xyz(fleet.escorts[1].pos))
  end)

  it("is copied in, and replaced whole", function()
    local ship, source = m.Ship(), m.Vec3(1, 2, 3)
    local pos = ship.pos
    ship.pos = source
    source.x = 9
    assert.same({ 1, 2, 3 }, xyz(pos))
    ship.pos = { y = 7 }
    assert.same({ 0, 7, 0 }, xyz(pos))
  end)

  it("is written whole or not at all", function()
    local fleet = m.Fleet { flagship = { pos = { 1, 2, 3 }, name = "first" } }
    local before = albedo.totable(fleet)
    for _, bad in ipairs { { pos = { 7, 8, "9" } }, { name = "next", hull = -1 }, { 1, w = 1 } } do
      raises("Fleet.flagship", function() fleet.flagship = bad end)
    end
    assert.same(before, albedo.totable(fleet))
  end)

  it("may be written from its own parts", function()
    local grid = m.Grid { corners = { { 1 }, { 2 } } }
    grid.corners = { grid.corners[2], grid.corners[1] }
    grid.corners[1] = grid.corners[1]
    assert.same({ 2, 1 }, { grid.corners[1].x, grid.corners[2].x })
  end)

  it("keeps its parent alive, and no longer than itself", function()
    local held = { m.Fleet { escorts = { { pos = { 1, 2, 3 } } } } }
    local alive = common.watch(held[1])
    held[1] = held[1].escorts[1].pos
    assert.is_true(alive())
    assert.same({ 1, 2, 3 }, xyz(held[1]))
    held[1] = nil
    assert.is_false(alive())
  end)

  it("is one userdata, and not its parent", function()
    local fleet = m.Fleet()
    local seen = { [fleet.flagship] = "ship", [fleet.flagship.pos] = "pos", [fleet.escorts[1]] = 1 }
    common.collect()
    assert.same({ "ship", "pos", 1 },
      { seen[fleet.flagship], seen[fleet.flagship.pos], seen[fleet.escorts[1]] })
    assert.is_false(fleet == fleet.flagship)
    assert.is_false(m.Vec3() == m.Vec3())
  end)
end)
