local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local m = require("tests.spec.support.modules").fixture "bind/swarm"

local gather, scatter, raises = albedo.gather, albedo.scatter, expect.raises

local function bytes_made_by(work)
  work()
  collectgarbage "stop"
  local before = collectgarbage "count"
  work()
  local made = collectgarbage "count" - before
  collectgarbage "restart"
  return made * 1024
end

describe("gather and scatter", function()
  local sources = {
    ["an array"] = function() return albedo.array(m.Bee, 2) end,
    ["a len field"] = function() return m.hive_new(2).bees end,
    ["an array of pointers"] = function()
      return m.Hive { guards = { m.Bee(), m.bee_new() } }.guards
    end,
    ["a list"] = function() return { m.Queen(), m.bee_new() } end,
  }
  local columns = {
    ["pos.y"] = { 1.5, -2 }, ["vel.x"] = { 3, 4 }, pollen = { 0.1, math.huge }, stings = { 1, 0 },
    mood = { m.MOOD_CROSS, m.MOOD_CALM }, home = { true, false },
  }
  for name, make in pairs(sources) do
    it("move every kind of number through " .. name, function()
      local bees = make()
      for path, values in pairs(columns) do scatter(bees, path, values) end
      for path, values in pairs(columns) do assert.same(values, gather(bees, path)) end
      assert.same({ 1.5, -2, 0 }, { bees[1].pos.y, bees[2].pos.y, bees[2].pos.x })
    end)

    it("write all or none of " .. name, function()
      local bees = make()
      raises("[2].pos.y: expected number, got string", scatter, bees, "pos.y", { 1, "2" })
      raises("[2].pos.y: 1e+39 is out of range for float", scatter, bees, "pos.y", { 1, 1e39 })
      raises("[2].vel.x: expected a finite number", scatter, bees, "vel.x", { 1, 0 / 0 })
      raises("[2].stings: 2 is out of range (0 to 1)", scatter, bees, "stings", { 1, 2 })
      raises("[2].mood: 7 is not a Mood", scatter, bees, "mood", { 1, 7 })
      raises("expected 2 values, got 1", scatter, bees, "pos.y", { 1 })
      raises("id: read-only", scatter, bees, "id", { 1, 2 })
      assert.is_true(albedo.equal(m.Pair(), bees[1].pos) and albedo.equal(m.Pair(), bees[1].vel))
      assert.same({ 0, 0 }, { bees[1].stings, bees[1].mood })
    end)
  end

  it("reuse and trim a list, with no garbage", function()
    local bees, list = albedo.array(m.Bee, 2), { 9, 9, 9, 9 }
    assert.equal(list, gather(bees, "pos.x", list))
    assert.same({ 0, 0 }, list)
    assert.same({}, gather({}, "pos.x", { 1 }))
    assert.equal(0, bytes_made_by(function()
      for _ = 1, 100 do scatter(bees, "pos.x", gather(bees, "pos.x", list)) end
    end))
  end)

  it("apply the checks of the field that holds the objects", function()
    local hive = m.Hive()
    raises("6 is out of range (-5 to 5)", scatter, hive.cells, "pos.x", { 1, 6 })
    raises("6 is out of range (-5 to 5)", scatter, { hive.cells[1] }, "pos.x", { 6 })
    raises("expected a finite number", scatter, { m.Pair(), m.Bee().vel }, "x", { 0 / 0, 0 / 0 })
    scatter({ m.Bee().vel, m.Pair() }, "x", { 1, math.huge })
  end)

  it("refuse what a single access would", function()
    local hive, gone = m.hive_new(1), m.bee_new()
    local bees = hive.bees
    raises("read-only", scatter, hive:view().bees, "pos.x", { 1 })
    raises("read-only", scatter, { hive:view().bees[1] }, "pos.x", { 1 })
    raises("Hive.guards[1]: expected Bee, got nil", gather, hive.guards, "pos.x")
    raises("[2]: expected Bee, got Pair", gather, { m.Bee(), m.Pair() }, "pos.x")
    raises("[1]: expected a struct, got number", gather, { 1 }, "pos.x")
    gone:free()
    hive:free()
    raises("[2]: attempt to use a destroyed Bee", gather, { m.Bee(), gone }, "pos.x")
    raises("destroyed Hive", gather, bees, "pos.x")
  end)

  it("name what is wrong with a path", function()
    local bees = albedo.array(m.Bee, 1)
    raises("Bee has no field 'poss' (did you mean 'pos'?)", gather, bees, "poss.x")
    raises("Pair has no field ''", gather, bees, "pos.")
    raises("float has no field 'z'", gather, bees, "pos.x.z")
    raises("Bee.pos: albedo.gather needs a path to a number", gather, bees, "pos")
    raises("cannot reach a tagged union", gather, bees, "rest")
    raises("cannot reach a tagged union", scatter, bees, "tag", { 1 })
    raises("argument #2: expected a path", gather, bees, 1)
    raises("argument #1: expected an array or a list of objects, got Bee", gather, m.Bee(), "id")
  end)
end)

describe("into", function()
  it("puts a result in a value or a member, which may be an argument", function()
    local bee, step = m.Bee { pos = { 1, 2 } }, m.Pair(3, 4)
    assert.equal(bee.pos, albedo.into(bee.pos, m.pair_add, bee.pos, step))
    albedo.into(step, m.pair_scale, step, 2)
    assert.same({ 4, 6, 6, 8 }, { bee.pos.x, bee.pos.y, step.x, step.y })
  end)

  it("makes no garbage", function()
    local bee, step = m.bee_new(), m.Pair(1, 1)
    assert.equal(0, bytes_made_by(function()
      for _ = 1, 100 do albedo.into(bee.vel, m.pair_add, bee.vel, step) end
    end))
    assert.equal(200, bee.vel.x)
  end)

  it("serves any function and any argument", function()
    local sum = m.Pair()
    assert.equal(3, albedo.into(sum, m.pair_add, { 1, 0 }, { 2, 0 }).x)
    assert.equal(5, albedo.into(sum, m.pair_checked, m.Pair(5)).x)
    assert.equal(7, albedo.into(sum, function(x) return { x, 0 } end, 7).x)
  end)

  it("checks as an assignment does, and then changes nothing", function()
    local bee = m.Bee { vel = { 1, 2 } }
    raises("expected a finite number", albedo.into, bee.vel, m.pair_scale, m.Pair(3, 1e30), 1e30)
    raises("expected Pair, got number", albedo.into, bee.vel, m.pair_sum, bee.vel)
    raises("expected Bee, got Pair", albedo.into, bee, m.pair_add, bee.vel, bee.vel)
    raises("argument #2: expected function, got number", albedo.into, bee.vel, 1)
    raises("read-only", albedo.into, m.hive_new(1):view().bees[1].pos, m.pair_add, {}, {})
    assert.same({ x = 1, y = 2 }, albedo.totable(bee.vel))
  end)
end)
