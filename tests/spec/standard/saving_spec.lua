-- Classes with standard types, in both formats of saves.
local albedo = require "albedo"
local common = require "tests.spec.standard.common"
local expect = require "tests.spec.support.expect"

local m = common.module
local LONG = ("long "):rep(20)

local function full_bag()
  local bag = m.Bag {
    name = "a\0\255", numbers = { 1, 2 }, words = { LONG, "" }, grid = { {}, { 3 } },
    items = { { name = "a" }, { name = LONG, weight = 2 } }, corners = { { 1, 2 }, { 3, 4 } },
    counts = { x = 1, y = 2 }, worn = { Hand = { name = "sword" } }, pages = { [3] = { "p" } },
    limit = 0, spare = { name = "rope" }, owner = { "ann", 1 }, record = { 1, "r", 0.5 },
    shape = m.Square(), shapes = { { name = "plain" }, m.Square() }, shared = { name = "both" },
    notes = { { text = "n", replies = { { text = "r" } } } },
  }
  bag.twin = bag.shared
  return bag
end

local function json(object) return albedo.encode(object, "json") end

describe("a save of a class", function()
  after_each(common.check_counts)

  for _, format in ipairs { "binary", "json" } do
    it("loads whole from " .. format, function()
      local bag = full_bag()
      local loaded = albedo.decode(m.Bag, albedo.encode(bag, format))
      assert.equal(json(bag), json(loaded))
      assert.same({ "a\0\255", 0, 4, 1 },
        { loaded.name, loaded.limit, loaded.shape:sides(), loaded.shapes[2].edge })
      assert.equal(loaded.shared, loaded.twin)
    end)
  end

  it("has plain JSON, with links into containers", function()
    local bag = albedo.decode(m.Bag, [[{"words": ["a"], "limit": 5, "counts": {"k": 1},
      "items": [{}, {"name": "b"}], "spare": {"name": "c"}, "shared": {"name": "d"},
      "favourite": {"$ref": "items[1]"}, "seen": [{"$ref": "spare"}, {"$ref": "shared"}]}]])
    assert.same({ "b", "c", "d" }, { bag.favourite.name, bag.seen[1].name, bag.seen[2].name })
    for _, part in ipairs { '"limit": 5', '"$ref": "items[1]"', '"$ref": "spare"' } do
      expect.contains(part, json(bag))
    end
  end)

  it("replaces a running object's fields, or merges with them", function()
    local bag = full_bag()
    local item = bag.items[1]
    albedo.decode(bag, '{"items": [{"weight": 8}], "limit": null}', { merge = true })
    assert.same({ "a", 8, 1, 2 }, { item.name, item.weight, #bag.items, #bag.words })
    assert.is_nil(bag.limit)
    albedo.decode(bag, '{"words": ["only"]}')
    assert.equal(json(m.Bag { words = { "only" } }), json(bag))
  end)

  it("leaves a running object as it was when the data is wrong or a constructor throws", function()
    local bag = full_bag()
    local before = json(bag)
    local edit = [[{"name": "new", "words": [], "items": [{}, {}, {}], "counts": {"z": 1},
      "worn": {"Head": {}}, "spare": null, "shape": {"$type": "Shape"}, "shapes": [], "twin": {},
      "numbers": [%d]}]]
    for _, merge in ipairs { true, false } do
      expect.raises("numbers[1]", albedo.decode, bag, edit:format(101), { merge = merge })
      assert.equal(before, json(bag))
    end
    for count = 1, 4 do
      for _, target in ipairs { m.Bag, bag } do
        m.until_throw = count
        expect.raises("no more items", albedo.decode, target, before)
        assert.equal(before, json(bag))
      end
    end
  end)

  it("loads from what C saved, and the reverse", function()
    local old = albedo.decode(m.OldBadge, '{"name": "ann", "title": "chief", "marks": [1, 2]}')
    local badge = albedo.decode(m.Badge, (json(old):gsub("OldBadge", "Badge")))
    assert.same({ name = "ann", title = "chief", marks = { 1, 2 } }, albedo.totable(badge))
    local again = albedo.decode(m.OldBadge, (json(badge):gsub("Badge", "OldBadge")))
    assert.equal(json(old), json(again))
  end)

  it("refuses what could not be loaded", function()
    expect.raises("tickets: it could not be loaded, as Ticket has no default constructor",
      json, m.Desk { tickets = { m.Ticket(1) } })
    expect.raises("has no default constructor", albedo.decode, m.Desk, '{"tickets": [{}]}')
    assert.equal("m", albedo.decode(m.Desk, json(m.Desk { motto = "m" })).motto)
  end)
end)
