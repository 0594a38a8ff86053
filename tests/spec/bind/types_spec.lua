local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/values"

describe("a derived type", function()
  it("has its bases' fields first, and runs their init first", function()
    local player = m.Player { speed = 3 }
    assert.same({ "health", "radius", "speed", "lives" }, common.keys(player))
    assert.same({ 10, 3, 2 }, { player.health, player.speed, player.lives })
    assert.equal(4, m.Player(1, 2, 3, 4).lives)
    assert.equal(2, m.Party().members[2].lives)
    assert.equal(m.Entity, m.Player.base.base)
  end)

  it("inherits methods and properties, and may override them", function()
    local player = m.Player { radius = 2 }
    function m.Entity:doubled() return 2 * self.health end
    assert.same({ 10, 4, 20 }, { player:strength(), player.width, player:doubled() })
    assert.same({ "player", "entity" }, { player:title(), m.Actor():title() })
  end)

  it("passes as its base, and comes back as itself", function()
    local player = m.Player()
    assert.is_true(rawequal(player, m.entity_self(player)))
    assert.is_true(rawequal(player, m.Party { leader = player }.leader))
    assert.is_true(player == m.entity_view(player))
    raises("expected Player, got Actor", m.player_title, m.Actor())
  end)
end)

describe("a property", function()
  it("is read and written through its functions", function()
    local entity = m.Entity { width = 4 }
    assert.same({ 2, 4, true }, { entity.radius, entity.width, entity.alive })
    entity.width, entity.damage = 6, 10
    assert.same({ 3, false }, { entity.radius, entity.alive })
  end)

  it("is checked, and const holds for it", function()
    local entity = m.Entity { radius = 1 }
    raises("out of range (0 to 10)", function() entity.width = 11 end)
    raises("const Entity", function() entity:view().width = 1 end)
    assert.equal(2, entity:view().width)
  end)
end)

describe("an operator", function()
  local a, b = m.Vec3(1, 2, 3), m.Vec3(10, 20, 30)

  it("calls its function", function()
    assert.same({ x = 21, y = 42, z = 63 }, albedo.totable(a + b * 2))
    assert.same({ 9, -1, 2 }, { (b - a).x, (-a).x, (a + { 1 }).x })
    assert.same({ 1, 10 }, { a.x, b.x })
  end)

  it("is chosen by its operands", function()
    assert.same({ 140, 0.5, 2 }, { a * b, (a * 0.5).x, (2 * a).x })
  end)

  it("may compare, or give a length", function()
    local less, more = m.Money(100), m.Money(250)
    assert.is_true(less == m.Money(100) and less ~= more and less ~= a)
    assert.is_true(less < more and more >= less and less <= less)
    assert.is_false(less > more)
    assert.same({ 2, 125 }, { #more, (more // 2).cents })
    raises("out of range (1 to 100)", function() return more // 0 end)
  end)
end)
