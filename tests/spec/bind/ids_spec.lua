-- The fixture aborts if C is ever given a stale id.
local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local m = modules.fixture "bind/studio"

describe("a handle", function()
  local world

  before_each(function()
    world = nil
    common.collect()
    world = m.world_new()
  end)

  it("is one Lua value, however C gives it and whatever its padding holds", function()
    local body = m.body_loose(world)
    local names = { [body] = "crate" }
    world:step()
    assert.equal("crate", names[world:find(1)])
    assert.equal("crate", names[select(2, world:first())])
    assert.equal("crate", names[select(2, world:bodies(4))[1]])
    assert.equal("crate", names[world:moves().items[1].body])
    assert.equal("crate", names[albedo.copy(body)])
    world:each(function(seen) names.seen = seen end)
    assert.is_true(rawequal(body, names.seen))
    assert.is_false(body == m.body_new(world))
  end)

  it("shows its fields, and lets no script change them", function()
    local body = m.body_new(world)
    assert.equal(1, body.index)
    expect.contains("index = 1, generation = 1}", tostring(body))
    expect.raises("read-only", function() body.index = 2 end)
    expect.raises("read-only", albedo.scatter, { body }, "index", { 2 })
    expect.raises("read-only", albedo.scatter, { m.JointDef { a = body } }, "a.index", { 2 })
    expect.raises("expected a struct", albedo.into, body, m.body_new, world)
  end)

  it("ends with destroys", function()
    local body = m.body_new(world)
    body:free()
    assert.is_false(albedo.valid(body))
    assert.is_false(m.body_is_valid(body))
    expect.raises("body_free: argument #1 (body): attempt to use a destroyed Body",
      m.body_free, body)
    expect.raises("destroyed Body", function() return body.vel end)
  end)

  it("is asked about before C gets it", function()
    local body = m.body_loose(world)
    body:lose()
    assert.is_false(albedo.valid(body))
    assert.is_false(body:is_valid())
    expect.raises("body_is_valid says that it is not valid", m.body_velocity, body)
    expect.raises("not valid", m.body_free, body)
    expect.raises("not valid", m.JointDef, { a = body })
  end)

  it("is asked about inside a script's struct or array", function()
    local a, b = m.body_new(world), m.body_new(world)
    local def, list = m.JointDef { a = a, b = b }, albedo.array(m.Body, { a, b })
    assert.equal(3, m.joint_new(def))
    assert.equal(3, m.joint_new(def))
    assert.equal(3, m.body_sum(list))
    b:free()
    expect.raises("(def).b: attempt to use a destroyed Body", m.joint_new, def)
    expect.raises("(def).b: attempt to use a destroyed Body", m.joint_by_value, def)
    expect.raises("destroyed Body", m.body_sum, list)
    expect.raises("destroyed Body", m.body_sum, { a, b })
    expect.raises("not valid", m.body_sum, albedo.array(m.Body, 1))
    def.b = nil
    assert.equal(1, m.joint_new(def))
  end)

  it("is nil for the zero id, which only nullable takes", function()
    local body = m.body_new(world)
    assert.is_nil(world:find(5))
    assert.is_nil(m.JointDef().a)
    assert.is_false(m.body_is_valid(nil))
    assert.equal(0, body:parent())
    assert.equal(1, body:parent(body))
    expect.raises("expected Body, got nil", m.body_velocity, nil)
  end)

  it("takes no other value in its place", function()
    expect.raises("expected Body, got table", m.body_velocity, { index = 1 })
    expect.raises("expected Body, got World", m.body_velocity, world)
    expect.raises("expected Entity, got number", m.entity_number, 1)
    expect.raises("expected Entity, got number", function() m.stage.boss = 1 end)
  end)

  it("ends with what it is borrowed from, even if C gives out the same id again", function()
    local body = m.body_new(world)
    local bytes = albedo.totable(body)
    world:free()
    world = m.world_new()
    local next = m.body_new(world)
    assert.same(bytes, albedo.totable(next))
    assert.is_false(body == next)
    expect.raises("destroyed Body", m.body_velocity, body)
  end)

  it("is freed once if it is owned, and kept alive by what is borrowed from it", function()
    local body = m.body_new(m.world_new())
    common.collect()
    assert.equal(2, m.worlds_alive())
    assert.is_true(body:is_awake())
    body = nil -- luacheck: ignore
    common.collect()
    assert.equal(1, m.worlds_alive())
    do
      local _ <close> = m.world_new()
    end
    assert.equal(1, m.worlds_alive())
  end)

  it("ends the events that are borrowed from it when a call clears it", function()
    m.body_loose(world).vel = { 3, 4 }
    world:step()
    local moves, first = world:moves(), world:first_move()
    local items, move, to, stamp = moves.items, moves.items[1], moves.items[1].to, moves.stamp
    local kept = albedo.copy(move)
    assert.equal(3, to.x)
    assert.equal(0, stamp[1])
    world:step()
    for _, stale in ipairs { moves, first, items, move, to, stamp } do
      assert.is_false(albedo.valid(stale))
    end
    expect.raises("of a destroyed Moves", function() return to.x end)
    assert.equal(4, kept.to.y)
    assert.equal(1, #world:moves().items)
  end)

  it("obeys requires", function()
    local body = m.body_new(world)
    body:sleep()
    expect.raises("expected a Body for which body_is_awake is true", m.body_sleep, body)
  end)

  it("holds what is retained until it ends", function()
    local shared, rung = m.world_shared(), 0
    local function listener() rung = rung + 1 end
    local is_there = common.watch(listener)
    shared:listen(listener)
    m.body_loose(shared)
    listener = nil -- luacheck: ignore
    assert.is_true(is_there())
    shared:ring()
    assert.equal(1, rung)
    shared:free()
    assert.is_false(is_there())
  end)

  it("cannot be destroyed while a call is using it", function()
    m.body_new(world)
    expect.raises("cannot destroy a World that a C call in progress is using", m.world_each, world,
      function() world:free() end)
    world:each(m.body_free)
    assert.is_false((world:first()))
  end)

  it("can be made from its fields only if a function can check it", function()
    local body, entity = m.body_new(world), m.entity_new()
    assert.equal(body, m.Body(albedo.totable(body)))
    assert.equal(entity, m.Entity(entity.value))
    expect.raises("not valid", m.entity_number, m.Entity(-5))
    expect.raises("cannot make a Timer", m.Timer, 1)
    local timer = m.timer_start()
    assert.equal(timer, albedo.cast(m.Timer, timer.value))
    timer:stop()
    entity:delete()
  end)

  it("is saved as its number or its fields", function()
    local entity, body = m.entity_new(), m.body_new(world)
    assert.equal(entity, albedo.decode(m.Entity, albedo.encode(entity)))
    for _, format in ipairs { "json", "binary" } do
      m.stage.boss, m.stage.body = entity, body
      local bytes = albedo.encode(m.stage, format)
      m.stage.boss, m.stage.body = nil, nil
      albedo.decode(m.stage, bytes)
      assert.equal(entity, m.stage.boss)
      assert.equal(body, m.stage.body)
    end
    assert.truthy(albedo.encode(m.stage, "json"):find('"boss": ?' .. entity.value))
    entity:delete()
  end)

  it("costs no memory once scripts have dropped it", function()
    local function churn()
      for _ = 1, 3000 do m.body_new(world):free() end
      common.collect()
      return collectgarbage "count"
    end
    local kept = m.body_new(world)
    assert.is_true(churn() > churn() - 16)
    assert.equal(kept, world:find(1))
  end)
end)

describe("a handle that no function can check", function()
  it("is a new value when it is issued again", function()
    local timer = m.timer_start()
    local number = timer.value
    assert.equal(("Timer{value = %d}"):format(number), tostring(timer))
    timer:stop()
    local again = m.timer_start()
    assert.equal(number, again.value)
    assert.is_false(timer == again)
    expect.raises("destroyed Timer", m.timer_ticks, timer)
    again:stop()
  end)

  it("does not come back to life from where a script stored it", function()
    local timer = m.timer_start()
    local list, sprite = albedo.array(m.Timer, { timer }), m.Sprite { timer = timer }
    timer:stop()
    common.collect()
    expect.raises("destroyed Timer", m.timer_ticks, list[1])
    expect.raises("destroyed Timer", m.timer_ticks, sprite.timer)
  end)

  it("is kept alive by a field, if it is owned", function()
    local sprite = m.Sprite { timer = m.timer_owned() }
    common.collect()
    assert.equal(1, m.timers_running())
    sprite.timer = nil
    common.collect()
    assert.equal(0, m.timers_running())
  end)
end)
