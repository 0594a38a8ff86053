local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/values"

describe("an array", function()
  it("counts from 1, and has #, ipairs and pairs", function()
    local row, seen = m.Grid { row = { 4, 5, 6 } }.row, {}
    for i, value in ipairs(row) do seen[i] = value end
    assert.same({ 4, 5, 6 }, seen)
    assert.same({ 1, 2, 3 }, common.keys(row))
    assert.same({ 3, 5 }, { #row, row[2.0] })
  end)

  it("gives nil just past its end, and raises for any other bad index", function()
    local row = m.Grid().row
    assert.is_nil(row[4])
    raises("Grid.row", function() row[4] = 1 end)
    for _, bad in ipairs { 0, -1, 5, 1.5, 0 / 0, "1", true, math.maxinteger, math.mininteger } do
      raises("Grid.row", function() return row[bad] end)
      raises("Grid.row", function() row[bad] = 1 end)
    end
  end)

  it("may have any rank", function()
    local grid = m.Grid { cells = { { 1, 2, 3 }, { 4 } } }
    grid.cube[2][3][4] = 1.5
    grid.cube[1][2] = { 7, 8 }
    assert.same({ 1.5, 8 }, { grid:at(1, 2, 3), grid:at(0, 1, 1) })
    assert.same({ 2, 3, 4 }, { #grid.cube, #grid.cube[1], #grid.cube[1][1] })
    assert.same({ { 1, 2, 3 }, { 4, 0, 0 } }, albedo.totable(grid.cells))
    raises("out of range (1 to 3)", function() grid.cells[1][4] = 0 end)
  end)

  it("is replaced whole or not at all", function()
    local grid = m.Grid { row = { 1, 2, 3 } }
    grid.cells[2] = grid.row
    for _, bad in ipairs { { 7, 8, "9" }, { 7, 8, 9, 10 }, { 7, x = 1 }, grid.weights, 7 } do
      raises("Grid.row", function() grid.row = bad end)
    end
    assert.same({ 1, 2, 3 }, albedo.totable(grid.row))
    grid.row = { 9 }
    assert.same({ 9, 0, 0 }, albedo.totable(grid.row))
    assert.same({ 1, 2, 3 }, albedo.totable(grid.cells[2]))
  end)

  it("applies its field's range to each element", function()
    local grid = m.Grid()
    raises("out of range (0 to 1)", function() grid.weights[2] = 2 end)
    raises("out of range (0 to 1)", function() grid.weights = { 0, 2 } end)
    raises("out of range (0 to 1)", function() grid.weights = albedo.array("float", { 0, 2 }) end)
  end)

  it("works with the table library", function()
    local row = m.Grid { row = { 3, 1, 2 } }.row
    table.sort(row)
    assert.equal("1 2 3", table.concat(row, " "))
    assert.same({ 1, 2, 3 }, { table.unpack(row) })
  end)
end)

describe("albedo.array", function()
  it("takes a count or the elements", function()
    assert.same({ 0, 0 }, albedo.totable(albedo.array("int", 2)))
    assert.same({}, albedo.totable(albedo.array("double", 0)))
    assert.equal(4, albedo.array(m.Vec3, { {}, { y = 4 } })[2].y)
    assert.equal(3, #albedo.array("int[3]", 2)[2])
  end)

  it("runs init on each element", function()
    assert.equal(10, albedo.array(m.Entity, 3)[3].health)
  end)

  it("checks its elements and its size", function()
    raises("256 is out of range", albedo.array, "uint8_t", { 1, 256 })
    raises("3 is not a Kind", albedo.array, m.Kind, { 3 })
    raises("out of range", albedo.array, "int", -1)
    raises("over the limit", albedo.array, m.Wide, 1 << 29)
  end)
end)
