local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"

local m = modules.fixture "bind/shared_lists"
local shared = "is a copy that shares memory with another"

local function append(list, value) list[#list + 1] = value end

describe("a copy of a struct that owns a list", function()
  it("cannot change the length if it is borrowed or unowned", function()
    local bag = m.Bag { items = { 1 } }
    for _, copy in ipairs { bag:view(), m.bag_of_game() } do
      expect.raises(shared, append, copy.items, 2)
      expect.raises(shared, albedo.resize, copy.items, 0)
      assert.equal(1, #copy.items)
    end
  end)

  it("cannot change the length if it is a callback's argument", function()
    local bag = m.Bag { items = { 1 } }
    expect.raises(shared, m.bag_show, bag, function(copy) append(copy.items, 2) end)
  end)

  it("cannot switch a union away from the list", function()
    local hand = m.Hand { holds = "HOLDS_BAG" }
    append(hand.bag.items, 5)
    expect.raises(shared, function() hand:view().holds = "HOLDS_NOTHING" end)
    assert.equal(5, hand.bag.items[1])
  end)

  it("keeps the list as it is while C has the copy", function()
    local bag = m.Bag { items = { 1 } }
    expect.raises("a C call in progress", m.bag_first_after, bag,
      function() albedo.resize(bag.items, 100) end)
  end)
end)

describe("an unowned struct", function()
  it("is not finalized", function()
    assert.equal(3, m.lease_of_game().number)
    common.collect()
    assert.equal(0, m.leases_ended())
  end)
end)

describe("a resource that owns a list", function()
  it("takes its copies along when a script appends", function()
    local rig = m.rig_load()
    local before, bone = rig:same(), rig.bones[1]
    for id = 3, 20 do append(rig.bones, { id = id }) end
    local after = rig:same()
    assert.same({ 20, 20, 1 }, { before.bones[20].id, after.bones[20].id, bone.id })
    expect.raises(shared, append, before.bones, {})
    rig:unload()
    expect.raises("destroyed Rig", m.rig_unload, before)
    expect.raises("destroyed Rig", m.rig_unload, after)
  end)

  it("ends an element that a plain pointer led to", function()
    local rig = m.rig_load()
    local parent = rig.bones[2].parent
    rig:unload()
    expect.raises("destroyed Bone", function() return parent.id end)
  end)

  it("cannot be changed while C has a copy", function()
    local rig = m.rig_load()
    expect.raises("a C call in progress", m.rig_with, rig, function() rig:trim() end)
    rig:trim()
    assert.equal(1, #rig.bones)
  end)
end)

describe("a resource with another among its members", function()
  it("can be copied, and the copy follows when C changes that member", function()
    local doll = m.doll_load()
    local copy = albedo.copy(doll)
    doll:grow()
    assert.same({ 0, 0 }, albedo.totable(copy.skin.colors))
    copy:unload()
    assert.is_false(albedo.valid(doll))
  end)
end)
