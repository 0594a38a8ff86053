-- A seeded random walk over create, keep, link, grow, destroy and collect, against a model.
local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local m = require("tests.spec.support.modules").fixture "bind/owners"

local STEPS, MOST_HELD = 1500, 24
local random = math.random

-- The script holds `held`: a list of { object, model }. A model has a `kind`, and never refers to
-- an object, so it keeps nothing alive. `dead` marks what was destroyed; `parent` is what a part
-- or an item lies in.
local held, nodes

local function is_alive(model)
  return not model.dead and (not model.parent or is_alive(model.parent))
end

local function hold(object, model)
  held[#held < MOST_HELD and #held + 1 or random(MOST_HELD)] = { object, model }
end

local function pick(kind)
  for _ = 1, #held do
    local object, model = table.unpack(held[random(#held)])
    if model.kind == kind and is_alive(model) then return object, model end
  end
end

local function new_point(parent) return { kind = "point", x = 0, parent = parent } end

local function new_item(bag)
  local item = { kind = "item", parent = bag }
  item.at = new_point(item)
  return item
end

local function new_node(object, owned)
  local node = { kind = "node", owned = owned }
  node.at, node.corner = new_point(node), new_point(node)
  nodes[#nodes + 1] = node
  hold(object, node)
end

local function can_move(point) return point.parent and point.parent.kind ~= "node" end

local function point_at(object, model)
  local point, target = pick "point"
  if point and can_move(target) then
    assert(not pcall(function() object.target = point end), "kept a pointer to what can move")
  else
    object.target, model.target = point, target
  end
end

-- Each is { the kind that it acts on, or false; what it does }.
local actions = {
  { false, function() new_node(m.node_new(0), true) end },
  { false, function() new_node(m.Node(), false) end },
  { false, function() hold(m.Point(), new_point()) end },
  { false, function() hold(m.Bag(), { kind = "bag", items = {}, places = {} }) end },
  { false, function() table.remove(held, random(#held + 1)) end },
  { "point", function(point, model)
    model.x = random(1000)
    point.x = model.x
  end },
  { "node", function(node, model)
    hold(random(2) == 1 and node.at or node:position(), model.at)
  end },
  { "node", function(node, model) hold(node.corners[2], model.corner) end },
  { "node", function(node, model) node.next, model.next = pick "node" end },
  { "node", point_at },
  { "node", function(node, model)
    if model.next and is_alive(model.next) then hold(node.next, model.next) end
  end },
  { "node", function(node, model)
    local result = random(1000)
    node.think, model.thought = function() return node.value + result end, result
  end },
  { "node", function(node, model)
    assert(pcall(m.node_free, node) == model.owned, "only C's nodes can be freed")
    model.dead = model.owned
  end },
  { "bag", function(bag, model)
    for _ = 1, random(9) do
      if random(2) == 1 then bag:add(0) else table.insert(bag.items, {}) end
      table.insert(model.items, new_item(model))
    end
  end },
  { "bag", function(bag, model)
    local count = random(0, #model.items)
    albedo.resize(bag.items, count)
    while #model.items > count do table.remove(model.items).dead = true end
  end },
  { "bag", function(bag, model)
    if #model.items == 0 then return end
    local index = random(#model.items)
    hold(random(2) == 1 and bag.items[index] or bag:item(index - 1), model.items[index])
  end },
  { "bag", function(bag, model)
    local key = random(12)
    local old = model.places[key]
    if old then old.dead = true end
    bag.places[key], model.places[key] = not old and {} or nil, not old and new_point(model) or nil
    if not old then hold(bag.places[key], model.places[key]) end
  end },
  { "bag", function(bag, model)
    if random(4) > 1 then return end
    local _ <close> = bag
    model.dead = true
  end },
  { "item", function(item, model) hold(item.at, model.at) end },
  { "item", point_at },
}

local function x_of(point) return point and is_alive(point) and point.x or nil end

-- Plain comparisons, as luassert is slow and keeps its arguments alive.
local function check(what, expected, got)
  if expected ~= got then error(("%s: expected %s, got %s"):format(what, expected, got), 2) end
end

local function check_target(object, model)
  check("target", x_of(model.target), object.target and object.target.x)
end

local checks = {
  point = function(point, model) check("x", model.x, point:sum()) end,
  item = check_target,
  node = function(node, model)
    check_target(node, model)
    check("next", model.next and x_of(model.next.at), node.next and node.next.at.x)
    check("think", model.thought, node.think and node:run(0))
  end,
  bag = function(bag, model) check("items", #model.items, #bag.items) end,
}

local function check_held()
  for _, each in ipairs(held) do
    local object, model = table.unpack(each)
    check("valid " .. model.kind, is_alive(model), albedo.valid(object))
    check("usable " .. model.kind, is_alive(model), (pcall(pairs, object)))
    if is_alive(model) then checks[model.kind](object, model) end
  end
end

-- After a full collection, C has every node that the script can still reach.
local function check_reachable()
  local reached = {}
  local function reach(model)
    if not model or reached[model] or not is_alive(model) then return end
    reached[model] = true
    for _, link in ipairs { "parent", "next", "target" } do reach(model[link]) end
    for _, item in ipairs(model.items or {}) do reach(item) end
  end
  for _, each in ipairs(held) do reach(each[2]) end
  local count = 0
  for _, node in ipairs(nodes) do count = count + (node.owned and reached[node] and 1 or 0) end
  common.collect()
  if m.live_nodes < count then check("live nodes", count, m.live_nodes) end
end

local function step()
  local kind, act = table.unpack(actions[random(#actions)])
  if not kind then return act() end
  local object, model = pick(kind)
  if object then act(object, model) end
end

describe("a random walk", function()
  after_each(function() collectgarbage("incremental", 200, 100, 13) end)

  for seed, collector in ipairs {
    { "incremental", 200, 100, 13 }, { "incremental", 1, 100, 1 }, { "incremental", 100, 1000, 10 },
    { "generational", 20, 100 }, { "generational", 1, 10 },
  } do
    it("agrees with its model, with the collector " .. table.concat(collector, " "), function()
      math.randomseed(seed)
      collectgarbage(table.unpack(collector))
      held, nodes = {}, {}
      for i = 1, STEPS do
        step()
        if i % 5 == 0 then check_held() end
        if i % 250 == 0 then check_reachable() end
      end
      held = {}
      common.collect()
      assert.equal(0, m.live_nodes)
    end)
  end
end)
