local albedo = require "albedo"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/values"

describe("a function", function()
  it("takes numbers of every kind, and many of them", function()
    assert.equal(65000.75, m.mix(-1, 60000, 0.5, 0.25, true, 5000))
    assert.equal(78, m.sum12(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12))
    assert.equal(math.mininteger + 1, m.wide_echo(math.mininteger + 1))
    assert.equal(0xFFFFFFFF, m.unsigned_echo(0xFFFFFFFF))
    assert.equal(3, m.unsigned_echo(3.0))
  end)

  it("names the argument that is wrong", function()
    for index, bad in ipairs { 128, -1, 1e39, "1", 1, 0.5 } do
      local args = { 0, 0, 0, 0, false, 0 }
      args[index] = bad
      raises("mix: argument #" .. index, m.mix, table.unpack(args))
    end
    raises("out of range", m.unsigned_echo, -1)
  end)

  it("takes an object or a table for a struct, and gives a new value", function()
    local a = m.Vec3(1, 2, 3)
    local sum = m.vec3_add(a, { 10, z = 30 })
    assert.same({ x = 11, y = 2, z = 33 }, albedo.totable(sum))
    assert.equal(1, a.x)
    assert.equal(3, m.weigh { mass = 3 })
  end)

  it("writes through a pointer to a member, and gives nothing for void", function()
    local grid = m.Grid { corners = { { 1 }, { 2 } } }
    assert.equal(0, select("#", m.vec3_clear(grid.corners[2])))
    assert.same({ 1, 0 }, { grid.corners[1].x, grid.corners[2].x })
  end)
end)

describe("a method", function()
  it("is a function named after its first parameter, case and underscores aside", function()
    local body = m.RigidBody(4)
    assert.same({ 40, 2 }, { body:weight(10), body:Half() })
    assert.equal(m.rigid_body_weight, m.RigidBody.weight)
    raises("has no field 'weigh'", function() return body.weigh end)
  end)

  it("may be added from Lua, for objects old and new", function()
    local ship = m.Ship { pos = { 1, 2, 3 } }
    function m.Vec3:total() return self.x + self.y + self.z end
    assert.same({ 6, 4 }, { ship.pos:total(), m.Vec3(4):total() })
    m.Vec3.total = nil
    raises("has no field 'total'", function() return ship.pos:total() end)
  end)

  it("from Lua may replace one from C, until it is removed", function()
    local body = m.RigidBody(4)
    assert.equal(4, body:weight(1))
    function m.RigidBody:weight(g) return -m.rigid_body_weight(self, g) end
    assert.equal(-4, body:weight(1))
    m.RigidBody.weight = nil
    assert.equal(4, body:weight(1))
  end)

  it("from Lua may yield", function()
    function m.Money:wait() return coroutine.yield(self.cents) end
    assert.equal(5, coroutine.wrap(function() m.Money(5):wait() end)())
  end)
end)
