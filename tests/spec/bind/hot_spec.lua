-- An object that is used over and over gets a cache. It must behave as before.
local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local expect = require "tests.spec.support.expect"
local m = require("tests.spec.support.modules").fixture "bind/swarm"

local raises = expect.raises

local function is_hot(object) return type(debug.getmetatable(object).__index) == "table" end

local function heated(object, member)
  for _ = 1, 50 do local _ = object[member] end
  assert.is_true(is_hot(object))
  return object
end

describe("a hot object", function()
  for name, make in pairs { value = m.Bee, reference = m.bee_new, derived = m.Queen } do
    it("that is a " .. name .. " works as any other", function()
      local bee = make()
      local pos, text = bee.pos, tostring(bee)
      heated(bee, "pos")
      assert.is_true(rawequal(pos, bee.pos))
      assert.equal(text, tostring(bee))
      assert.same(common.keys(make()), common.keys(bee))
      bee.pos, bee.stings, bee.mood = { 1, 2 }, 1, "MOOD_CROSS"
      bee:fly(2)
      heated(bee, "fly")
      assert.same({ 3, 1, m.MOOD_CROSS }, { bee.pos.x, bee.stings, bee.mood })
      raises("has no field 'poss' (did you mean 'pos'?)", function() return bee.poss end)
      raises("has no field '__index'", function() return bee.__index end)
      raises("out of range", function() bee.stings = 2 end)
      assert.is_string(getmetatable(bee))
    end)
  end

  it("is not made of one whose numbers are read too", function()
    local bee = m.Bee()
    for _ = 1, 100 do bee:fly(bee.pollen) end
    assert.is_false(is_hot(bee))
  end)

  it("keeps its operators", function()
    local pair = heated(m.Pair(1, 2), "sum")
    assert.equal(6, (pair + pair):sum())
  end)

  it("raises once it is destroyed", function()
    local bee = heated(m.bee_new(), "pos")
    bee:free()
    raises("destroyed Bee", function() return bee.pos end)
    local jar = heated(m.Jar(), "lid")
    jar:close()
    raises("destroyed Jar", function() return jar.lid end)
  end)

  it("may be destroyed by the finalizer of what held it", function()
    local bee
    setmetatable({ heated(m.bee_new(), "pos") }, { __gc = function(holder)
      bee = holder[1]
      bee:free()
    end })
    common.collect()
    raises("destroyed Bee", function() return bee.pos end)
  end)

  it("is collected once, though a finalizer has heated it", function()
    local holder = { __gc = function(self) heated(self[1], "pos") end }
    for _ = 1, 200 do setmetatable({ m.bee_new() }, holder) end
    common.collect()
    assert.equal(0, m.bee_new().pos.x) -- This hangs if the count of references is below zero.
  end)

  it("is not made of one that a finalizer destroys meanwhile", function()
    local bee, destroyed = nil, {}
    local destroyer = { __gc = function() bee:free() end }
    local function use()
      collectgarbage "restart" -- The next allocation then collects, and only heating allocates.
      for _ = 1, 50 do local _ = bee.pos end
    end
    local mode = collectgarbage "generational"
    for _ = 1, 3 do
      collectgarbage "stop"
      bee = m.bee_new()
      local _ = bee.pos
      setmetatable({}, destroyer)
      if not pcall(use) then destroyed[#destroyed + 1] = bee end
      common.collect()
    end
    collectgarbage(mode)
    assert.is_true(#destroyed > 0)
    for _, ended in ipairs(destroyed) do assert.is_false(is_hot(ended)) end
  end)

  it("gives a new member when the old one has been ended", function()
    local bee = heated(m.bee_new(), "pos")
    local old = m.bee_pos(bee)
    old:forget()
    assert.is_false(albedo.valid(old))
    assert.equal(0, bee.pos.x)
  end)

  it("sees methods that are added, replaced and removed", function()
    local bee = heated(m.Bee(), "fly")
    function m.Bee.fly() return "replaced" end
    assert.equal("replaced", heated(bee, "fly"):fly())
    m.Bee.fly = nil
    assert.equal(m.bee_fly, bee.fly)
  end)

  it("is collected, and finalized once", function()
    common.collect()
    local before = m.jars_closed()
    local is_alive = common.watch(heated(m.Jar(), "lid"))
    assert.is_false(is_alive())
    assert.equal(before + 1, m.jars_closed())
  end)
end)
