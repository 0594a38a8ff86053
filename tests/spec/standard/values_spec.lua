-- Strings, containers, optionals and tuples of C++, as a script meets them.
local albedo = require "albedo"
local common = require "tests.spec.standard.common"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"

local m, totable = common.module, albedo.totable
local LONG = ("long "):rep(20)

describe("standard values", function()
  after_each(common.check_counts)

  it("are strings, as fields, globals, arguments and results", function()
    local bag = m.Bag()
    assert.equal("bag", bag.name)
    bag.name = LONG .. "\0z"
    assert.equal(LONG .. "\0z", bag.name)
    m.greeting = m.shout(m.greeting)
    assert.equal("hello!", m.greeting)
    assert.same({ 3, "bc", "a+", "+" }, { m.length "a\0b", m.tail "abc", m.append "a", m.append() })
    expect.raises("Bag.name: expected string, got number", function() bag.name = 1 end)
    expect.raises("shout: argument #1 (text): expected string, got nil", m.shout)
  end)

  it("keep the text of a view that C++ holds", function()
    local desk = m.Desk { motto = LONG:upper() }
    collectgarbage()
    assert.equal(LONG:upper(), desk.motto)
  end)

  it("are vectors that grow, shrink and take tables", function()
    local bag = m.Bag { numbers = { 1, 2 }, words = { "a" }, grid = { { 1 }, {} } }
    table.insert(bag.numbers, 1, 9)
    table.insert(bag.words, 1, LONG)
    table.insert(bag.grid[2], 5)
    bag.grid[3] = { 6, 7 }
    assert.equal(2, table.remove(bag.numbers))
    assert.same({ 9, 1 }, totable(bag.numbers))
    assert.same({ LONG, "a" }, totable(bag.words))
    assert.same({ { 1 }, { 5 }, { 6, 7 } }, totable(bag.grid))
    m.names = bag.words
    bag.words = {}
    assert.same({ 2, 0 }, { #m.names, #bag.words })
    assert.equal(3, m.sum(m.Numbers { 1, 2 }))
  end)

  it("change whole or not at all, and name the element that is wrong", function()
    local bag = m.Bag { numbers = { 1 }, grid = { {} } }
    expect.raises("Bag.numbers[2]: ", function() bag.numbers = { 5, 101 } end)
    expect.raises("Bag.numbers[2]: ", function() bag.numbers[2] = 101 end)
    expect.raises("Bag.grid[1][1]: expected integer", function() bag.grid[1][1] = "x" end)
    expect.raises("Bag.items[1].weight: ", function() bag.items = { { weight = "x" } } end)
    assert.same({ 1 }, totable(bag.numbers))
    expect.raises("read-only", function() bag:view()[1] = 2 end)
  end)

  it("have elements that follow their vector's growth", function()
    local bag = m.Bag()
    local first = bag:add "first"
    local second = bag:add "second"
    local indexed = bag.items[1]
    for i = 1, 100 do bag:add(LONG .. i) end
    first.weight = 5
    assert.same({ "first", 5 }, { indexed.name, indexed.weight })
    bag.items = { indexed }
    expect.raises("no longer in Bag.items", function() return second.name end)
  end)

  it("keep the object alive that a reference to a container came from", function()
    local items = m.Bag { items = { { name = LONG } } }:all()
    collectgarbage()
    collectgarbage()
    assert.equal(LONG, items[1].name)
  end)

  it("pass containers and spans, and write tables back", function()
    local bag, list = m.Bag { numbers = { 1, 2 } }, { 3 }
    m.push(bag.numbers, 4)
    m.push(list, 5)
    m.twice(bag.numbers)
    m.twice(list)
    assert.same({ 14, 16 }, { m.sum(bag.numbers), m.sum(list) })
    bag.items = m.echo { { name = "a" }, m.Item { name = "b" } }
    assert.same({ "b", 2 }, { m.echo(bag.items)[2].name, #bag.items })
    expect.raises("a span only shows", function() m.Desk().window = { 1 } end)
  end)

  it("are arrays of a fixed length", function()
    local bag = m.Bag { corners = { { 1, 2 } } }
    bag.corners[2].y = 4
    assert.same({ { x = 1, y = 2 }, { x = 0, y = 4 } }, totable(bag.corners))
    expect.raises("out of range", function() bag.corners[3] = { 1, 1 } end)
    expect.raises("at most 2 elements", function() bag.corners = { {}, {}, {} } end)
  end)

  it("are maps", function()
    local bag = m.Bag { counts = m.tally { "a", "b", "a" }, pages = { [7] = { "x" } } }
    bag.counts.c, bag.counts.b = 5, nil
    bag.worn.Hand = { name = "sword" }
    local sword = bag.worn[m.Slot.Hand]
    bag.worn.Head = sword
    table.insert(bag.pages[7], "y")
    assert.same({ a = 2, c = 5 }, totable(bag.counts))
    assert.same({ [7] = { "x", "y" } }, totable(bag.pages))
    bag.worn.Hand = nil
    expect.raises("no longer in Bag.worn", function() return sword.name end)
    assert.same({ 1, "sword" }, { #bag.worn, bag.worn.Head.name })
    local many = {}
    for i = 1, 300 do many[("k"):rep(i)] = i end
    bag.counts = many
    assert.same(many, totable(bag.counts))
  end)

  it("are a value or nil", function()
    local bag = m.Bag { limit = 3 }
    bag.spare = { name = "rope" }
    local spare = bag.spare
    assert.same({ 3, "rope" }, { bag.limit, spare.name })
    bag.limit, bag.spare = nil, nil
    assert.is_nil(bag.limit)
    assert.is_false(albedo.valid(spare))
    assert.equal("4", m.name_of(4))
    assert.is_nil(m.name_of())
  end)

  it("are lists, for pairs and tuples", function()
    local bag = m.Bag { owner = { "ann", 3 }, record = { 1, LONG, 2.5 } }
    bag.owner[2] = bag.owner.second + 1
    assert.same({ 4, "ann" }, m.swapped(bag.owner))
    assert.same({ 1, LONG, 2.5 }, { table.unpack(bag.record) })
    assert.is_nil(bag.owner[3])
  end)

  it("take elements that have no default constructor", function()
    local desk = m.Desk { tickets = { m.Ticket(1) } }
    desk.tickets[2] = m.Ticket(2)
    assert.equal(2, desk.tickets[2].number)
    expect.raises("has no default constructor", albedo.resize, desk.tickets, 3)
  end)

  it("are as they were after a constructor has thrown", function()
    local bag, item = m.Bag { items = { {} } }, m.Item()
    for _, change in ipairs {
      function() bag.items = { {}, item, {} } end,
      function() albedo.resize(bag.items, 5) end,
      function() bag.worn = { Head = item, Hand = {} } end,
    } do
      m.until_throw = 2
      expect.raises("std::runtime_error: no more items", change)
    end
    m.until_throw = 1
    expect.raises("no more items", function() bag.items[1] = { name = "x" } end)
    assert.same({ 1, 0, "" }, { #bag.items, #bag.worn, bag.items[1].name })
  end)

  it("keep alive what a script's pointers in them point to", function()
    local bag = m.Bag()
    bag.seen = { m.Item { name = "a" } }
    bag.seen[2] = m.Item { name = "b" }
    collectgarbage()
    collectgarbage()
    assert.same({ "a", "b" }, { bag.seen[1].name, bag.seen[2].name })
  end)

  it("nest in themselves, compare and copy", function()
    local note = m.Note { text = "a", replies = { { text = "b", replies = { { text = "c" } } } } }
    local copy = albedo.copy(note)
    assert.is_true(albedo.equal(note, copy))
    copy.replies[1].replies[1].text = "d"
    assert.is_false(albedo.equal(note, copy))
    assert.equal('Note{text = "c", replies = {}}', tostring(note.replies[1].replies[1]))
    note.replies[1] = note
    assert.equal("c", note.replies[1].replies[1].replies[1].text)
  end)

  it("pick overloads", function()
    assert.same({ 1, 2, 4, 5, 6 },
      { m.pick "a", m.pick { 1 }, m.pick("a", 1), m.pick(1.5, 1, 1), m.pick(print, 1, 1) })
  end)

  it("say why vector<bool> is skipped, and have their types in the stubs", function()
    expect.raises("its elements are bits", function() return m.Desk().flags end)
    local stubs = files.read(common.folder .. "/stock.d.lua")
    for _, line in ipairs { "words string[]", "counts table<string, integer>", "limit integer|nil",
      "owner [string, integer]", "shapes (stock.Shape|nil)[]" } do
      expect.contains("---@field " .. line, stubs)
    end
  end)
end)

describe("smart pointers", function()
  after_each(common.check_counts)

  it("give a script the object, as its own class", function()
    do
      local square <close> = m.make_square()
      assert.same({ 1, 7, 4, 1 }, { square.edge, square.tag, m.peek(square), m.alive })
    end
    assert.same({ 0, -1 }, { m.alive, m.peek(nil) })
  end)

  it("move an object in and out, and end the one that was moved from", function()
    local bag, made, built = m.Bag(), m.make_square(), m.Square()
    built.name = LONG
    bag.shape = made
    local kept = bag:keep(built)
    assert.same({ false, false }, { albedo.valid(made), albedo.valid(built) })
    expect.raises("destroyed", function() return built.name end)
    local given = bag:give()
    assert.same({ LONG, 4, 2 }, { kept.name, given:sides(), m.alive })
    assert.is_nil(bag.shape)
    m.spare_shape = given
    m.spare_shape = nil
    assert.equal(1, m.alive)
  end)

  it("lose nothing if another argument is wrong", function()
    local square = m.Square()
    expect.raises("argument #2", m.consume, square, "x")
    assert.equal(4, square:sides())
    m.consume(square, 1)
    assert.same({ false, 0 }, { albedo.valid(square), m.alive })
  end)

  it("notice when C++ has deleted the object, and not when it has only moved", function()
    local bag = m.Bag { shapes = { { name = "a" }, { name = "b" }, m.Square(), { name = "d" } } }
    local a, b = bag.shapes[1], bag.shapes[2]
    bag:drop_first()
    expect.raises("no longer owns", function() return a.name end)
    assert.equal("b", b.name)
    table.remove(bag.shapes, 2)
    assert.same({ "b", "d", 2 }, { b.name, bag.shapes[2].name, m.alive })
  end)

  it("keep an object of a script's subclass until C++ deletes it", function()
    local Star = albedo.subclass(m.Shape, { sides = function() return 10 end })
    local bag, star = m.Bag(), Star()
    bag.shape = Star()
    bag:keep(star)
    collectgarbage()
    assert.same({ 10, 10, true }, { m.peek_at(bag), star:sides(), bag.shapes[1] == star })
    bag:drop_first()
    assert.is_false(albedo.valid(star))
  end)

  it("refuse an object that the script cannot give", function()
    local bag = m.Bag { items = { {} } }
    expect.raises("it is part of another object", bag.share, bag, bag.items[1])
    expect.raises("expected Shape, got Item", m.consume, m.Item(), 1)
  end)

  it("share an object for as long as either side has it", function()
    local bag, item = m.Bag(), m.Item()
    bag:share(item)
    item.weight = 9
    assert.equal(item, bag.shared)
    assert.equal(2, bag:owners())
    bag.twin = bag.shared
    assert.same({ 3, 9 }, { bag:owners(), bag.twin.weight })
    bag.shared, bag.twin = m.make_item(), nil
    collectgarbage()
    collectgarbage()
    assert.same({ 9, 2 }, { item.weight, m.alive })
  end)
end)
