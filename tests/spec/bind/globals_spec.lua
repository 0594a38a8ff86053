local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/values"

describe("a macro", function()
  it("keeps its value and its kind", function()
    assert.same({ 9.81, 'say "hi"\n', -1, -25 },
      { m.GRAVITY, m.GREETING, m.ALL_BITS, m.BELOW_ZERO })
    assert.equal("integer", math.type(m.MAX_HULL))
  end)
end)

describe("a global", function()
  it("is read and written where it lies", function()
    m.score = 4
    assert.same({ 4, 4 }, { m.score, m.score_in_c() })
    m.score_bump()
    assert.equal(5, m.score)
  end)

  it("may be a struct, an array or a string", function()
    local wind = m.wind
    m.wind = { 1, 2, 3 }
    m.wind.x, m.primes[3] = 4, 7
    assert.same({ x = 4, y = 2, z = 3 }, albedo.totable(wind))
    assert.same({ 2, 3, 7 }, albedo.totable(m.primes))
    assert.is_true(rawequal(wind, m.wind))
    assert.equal("onward", m.motto)
    m.motto = ("up"):rep(30)
    common.collect()
    assert.equal(("up"):rep(30), m.motto)
  end)

  it("keeps alive what it points to", function()
    m.selected = m.Ship { hull = 12 }
    local alive = common.watch(m.selected)
    assert.is_true(alive())
    assert.equal(12, m.selected_hull())
    m.selected = nil
    assert.is_false(alive())
  end)

  it("is checked as a field is", function()
    raises("expected integer, got string", function() m.score = "1" end)
    raises("out of range (0 to 1)", function() m.volume = 2 end)
    raises("read-only", function() m.build_number = 1 end)
    raises("read-only", function() m.world_up.y = 2 end)
    raises("writable", m.vec3_clear, m.world_up)
    assert.same({ 0.5, 42, 1 }, { m.volume, m.build_number, m.world_up.y })
  end)
end)

describe("a module", function()
  it("keeps its constants, types and functions", function()
    for _, name in ipairs { "MAX_HULL", "KIND_BOX", "Vec3", "vec3_add" } do
      local before = m[name]
      raises("read-only", function() m[name] = print end)
      assert.equal(before, m[name])
    end
  end)

  it("lists them all", function()
    local all = {}
    for name, value in pairs(m) do all[name] = value end
    assert.same({ 100, 1, 42 }, { all.MAX_HULL, all.KIND_BOX, all.build_number })
    assert.is_true(all.Vec3 == m.Vec3 and all.vec3_add == m.vec3_add)
  end)
end)
