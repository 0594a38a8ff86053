local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/owners"

local function ids(items)
  local list = {}
  for i, item in ipairs(items) do list[i] = item.id end
  return list
end

describe("a pointer with a length", function()
  it("is an array as long as C says", function()
    local path = m.path_new(3)
    local points = path.points
    points[2].y, points[3] = 10, { 100 }
    assert.same({ 3, 113 }, { #points, path:sum() })
    path:resize(0)
    assert.same({}, common.keys(points))
    assert.equal(0, #m.Path().points)
  end)

  it("lets a kept element follow growth, until it is gone", function()
    local path = m.path_new(3)
    local point = path.points[3]
    path:resize(100)
    point.y = 7
    assert.same({ 3, 7 }, { point.x, path.points[3].y })
    path:resize(2)
    raises("no longer in Path.points", function() return point.x end)
    path:resize(3)
    assert.is_false(albedo.valid(point))
    assert.equal(3, path.points[3].x)
  end)

  it("ends with its owner", function()
    local path = m.path_new(1)
    local points, point = path.points, path.points[1]
    path:free()
    raises("destroyed Path", function() return #points end)
    raises("destroyed Path", function() return point.x end)
  end)

  it("takes a table or an array in a Lua value, and sets the length", function()
    local path = m.Path { points = { { 1, 2 }, { 3, 4 } } }
    common.collect()
    assert.same({ 2, 10 }, { path.count, path:sum() })
    path.points = albedo.array(m.Point, { { 5 } })
    local copy = albedo.copy(path)
    path.points = nil
    common.collect()
    assert.same({ 0, 5 }, { path.count, copy:sum() })
  end)

  it("has no elements once the array that it points to is destroyed", function()
    local node = m.node_spawn(1)
    local path = m.Path { points = node.corners }
    node:free()
    assert.same({ 0, 0 }, { #path.points, path.count })
  end)

  it("cannot be made to expose other memory", function()
    local path = m.path_new(1)
    raises("read-only", function() path.count = 9 end)
    raises("read-only", m.Path, { count = 9 })
    raises("read-only", m.Path, { points = { {} }, count = 9 })
    raises("C manages this array", function() path.points = { {}, {} } end)
    raises("cannot change its length", albedo.resize, path.points, 9)
    raises("cannot copy Path.points", albedo.copy, path)
    raises("it can move", m.Path, { points = path.points })
    raises("it can move", m.Node, { target = path.points[1] })
  end)

  it("agrees with others that share its length", function()
    local samples = m.Samples { times = { 1, 2 }, levels = { 3, 4 } }
    raises("expected 2 elements", function() samples.levels = { 1, 2, 3 } end)
    raises("counts other fields too", m.Samples, { times = { 1 }, levels = { 3, 4 } })
    raises("counts other fields too", m.Samples, { times = {}, levels = { 3, 4 } })
    raises("counts other fields too", m.Samples, { {}, { 3, 4 } })
    assert.same({ 2, 4 }, { samples.count, samples.levels[2] })
  end)
end)

describe("a fixed array with a length", function()
  it("grows and shrinks within its room", function()
    local stack = m.Stack { items = { 1, 2, 3 } }
    table.insert(stack.items, 4)
    raises("room for 4 elements", table.insert, stack.items, 5)
    assert.equal(1, table.remove(stack.items, 1))
    assert.same({ items = { 2, 3, 4 }, count = 3 }, albedo.totable(stack))
  end)
end)

describe("a flexible array member", function()
  it("is as long as C made it", function()
    local packet = m.packet_new(3)
    packet.words[3] = 5
    assert.same({ 3, 5 }, { #packet.words, packet:sum() })
    raises("out of range", function() packet.words[4] = 1 end)
    raises("cannot change its length", function() packet.words = { 1, 2, 3, 4 } end)
  end)

  it("gets its room from the constructor", function()
    local packet = m.Packet { words = { 1, 2, 3 } }
    assert.same({ 3, 6 }, { packet.count, packet:sum() })
    raises("room for 3 elements", table.insert, packet.words, 4)
    raises("room for 0 elements", table.insert, m.Packet().words, 4)
    raises("flexible array member", albedo.copy, packet)
  end)

  it("cannot grow into the next element of an array", function()
    assert.has_error(function() table.insert(albedo.array(m.Packet, 2)[1].words, 1000) end)
  end)
end)

describe("an stb_ds array", function()
  it("is shared by C and the script", function()
    local bag = m.Bag { items = { { 1 }, { 2 } } }
    bag:add(3)
    bag.items[#bag.items + 1] = m.Item(4)
    assert.same({ 1, 2, 3, 4 }, ids(bag.items))
    bag.items[4] = nil
    assert.equal(6, bag:sum())
    albedo.resize(bag.items, 4)
    assert.same({ 1, 2, 3, 0 }, ids(bag.items))
  end)

  it("works with the table library", function()
    local bag = m.Bag { numbers = { 5, 1 }, items = { { 1 }, { 2 } } }
    table.insert(bag.numbers, 1, 9)
    table.sort(bag.numbers)
    assert.equal(5, table.remove(bag.numbers, 2))
    assert.same({ 1, 9 }, albedo.totable(bag.numbers))
    table.insert(bag.items, 1, { 7 })
    table.remove(bag.items, 2)
    assert.same({ 7, 2 }, ids(bag.items))
  end)

  it("is left as it was by a bad write", function()
    local bag = m.Bag { numbers = { 1, 2 } }
    raises("expected integer", table.insert, bag.numbers, "3")
    raises("expected integer", function() bag.numbers = { 7, 8, "9" } end)
    raises("read-only", table.insert, bag:view().numbers, 3)
    assert.same({ 1, 2 }, albedo.totable(bag.numbers))
  end)

  it("lets kept elements and borrowed results follow growth", function()
    local bag = m.Bag { items = { { 1, { 5 } } } }
    local item, at, borrowed = bag.items[1], bag.items[1]:position(), bag:item(0)
    for i = 1, 500 do bag:add(i) end
    for _ = 1, 500 do table.insert(bag.items, item) end
    at.x = 6
    assert.same({ 6, 6, 5 }, { item.at.x, borrowed.at.x, bag.items[1001].at.x })
    bag.items = {}
    assert.is_false(albedo.valid(item) or albedo.valid(at) or albedo.valid(borrowed))
  end)

  it("leaves no plain pointer dangling when the script grows it", function()
    local bag = m.Bag { items = { { 1 } } }
    local first = bag:first()
    albedo.resize(bag.items, 100000)
    assert.is_true(not albedo.valid(first) or first == bag.items[1])
  end)

  it("keeps what its elements point to, while they are there", function()
    local bag = m.Bag { items = { { target = m.Point(7) } } }
    local alive = common.watch(bag.items[1].target)
    table.insert(bag.items, 1, {})
    albedo.resize(bag.items, 1000)
    assert.is_true(alive())
    assert.equal(7, bag.items[2].target.x)
    albedo.resize(bag.items, 1)
    assert.is_false(alive())
  end)

  it("runs init and finalize on its elements", function()
    do
      local bag <close> = m.Bag()
      albedo.resize(bag.buffers, 3)
      albedo.resize(bag.buffers, 2)
      assert.equal(2, m.live_buffers)
    end
    assert.equal(0, m.live_buffers)
  end)

  it("cannot be resized under a C call that has an element", function()
    local bag = m.Bag { items = { { 1 } } }
    raises("in progress", m.item_visit, bag.items[1], function() albedo.resize(bag.items, 999) end)
  end)

  it("cannot be resized under a C call that has its owner", function()
    local bag = m.Bag { items = { { 1 }, { 2 } } }
    raises("in progress", m.bag_each, bag, function() albedo.resize(bag.items, 999) end)
  end)
end)

describe("an stb_ds hash map", function()
  it("is used like a table", function()
    local bag = m.Bag()
    assert.is_nil(bag.places[1])
    bag.places[0], bag.places[70], bag.places[3] = { 1, 2 }, m.Point(3, 4), {}
    bag.places[70].y, bag.places[3], bag.places[4] = 9, nil, nil
    assert.same({ [0] = { x = 1, y = 2 }, [70] = { x = 3, y = 9 } }, albedo.totable(bag.places))
    assert.same({ 2, 9 }, { #bag.places, bag:place(70).y })
  end)

  it("may have strings for keys", function()
    local bag = m.Bag()
    bag.prices.tea, bag.prices[("x"):rep(50)] = 1, 2
    bag.prices.tea = 1.5
    common.collect()
    assert.same({ tea = 1.5, [("x"):rep(50)] = 2 }, albedo.totable(bag.prices))
    assert.equal(1.5, bag:price "tea")
  end)

  it("is filled by a constructor", function()
    assert.equal(2, m.Bag { prices = { tea = 2 } }:price "tea")
  end)

  it("checks keys and values, and adds nothing for a bad one", function()
    local bag = m.Bag()
    raises("Bag.places", function() bag.places.one = {} end)
    raises("Bag.places", function() bag.places[1 << 40] = {} end)
    raises("Bag.places", function() bag.places[1] = { "x" } end)
    raises("Bag.prices", function() bag.prices[1] = 1 end)
    raises("read-only", function() bag:view().prices.tea = 1 end)
    assert.same({ 0, 0 }, { #bag.places, #bag.prices })
  end)

  it("lets a kept entry follow its key, until that is removed", function()
    local places = m.Bag().places
    places[1], places[2] = { 1 }, { 2 }
    local kept = places[2]
    for key = 3, 500 do places[key] = { key } end
    places[1] = nil
    assert.equal(2, kept.x)
    places[2] = nil
    places[2] = { 7 }
    raises("no longer in Bag.places", function() return kept.x end)
  end)

  it("leaves no plain pointer dangling when the script changes it", function()
    local bag = m.Bag()
    bag.places[1], bag.places[2] = { 1 }, { 2 }
    local removed = bag:place(1)
    bag.places[1] = nil
    assert.is_false(albedo.valid(removed))
    local moved = bag:place(2)
    for key = 3, 5000 do bag.places[key] = {} end
    assert.is_true(not albedo.valid(moved) or moved == bag.places[2])
  end)

  it("may lose entries during pairs", function()
    local places, sum = m.Bag().places, 0
    for key = 1, 20 do places[key] = { key } end
    for key, point in pairs(places) do
      sum = sum + point.x
      places[key] = nil
    end
    assert.same({ 210, 0 }, { sum, #places })
  end)
end)
