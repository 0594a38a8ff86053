local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/owners"

local collect, watch = common.collect, common.watch

before_each(collect)
after_each(function()
  collect()
  assert.same({ 0, 0 }, { m.live_nodes, m.live_buffers })
end)

describe("a destroyed object", function()
  it("raises with its type at every use", function()
    local node = m.node_spawn(1)
    assert.is_true(albedo.valid(node))
    node:free()
    assert.is_false(albedo.valid(node))
    for _, use in ipairs {
      function() return node.value end, function() node.value = 1 end, pairs, albedo.copy,
      albedo.totable, m.node_self, m.node_free, m.Node, function() m.Node().next = node end,
    } do
      raises("destroyed Node", use, node)
    end
    assert.equal("Node (destroyed)", tostring(node))
  end)

  it("takes its members, elements and inner pointers with it", function()
    local node = m.node_spawn(1)
    local parts = { node.at, node.corners, node.corners[2], node:position(), node:corner(0),
      node:value_pointer(), node:view(), node:view().corners[1] }
    node:free()
    for _, part in ipairs(parts) do
      assert.is_false(albedo.valid(part))
      raises("destroyed", albedo.totable, part)
    end
  end)

  it("stops a loop over its fields", function()
    local node = m.node_spawn(1)
    raises("destroyed Node", function()
      for name in pairs(node) do
        if name == "at" then node:free() end
      end
    end)
  end)

  it("stays dead when another takes its address", function()
    local old = m.slot_take(1)
    local old_at = old.at
    old:release()
    local new = m.slot_take(2)
    assert.is_false(albedo.valid(old) or albedo.valid(old_at) or old == new)
    assert.equal(2, new.at.x)
    new:release()
  end)

  it("cannot be one that C is using", function()
    local node = m.node_new(1)
    raises("in progress", m.node_visit, node, m.node_free)
    raises("in progress", m.node_visit, node, function() local _ <close> = node end)
    assert.equal(3, node.value)
  end)

  it("cannot be one that another object owns", function()
    local tree = m.tree_new(1)
    raises("cannot destroy", m.node_free, tree.root)
    assert.equal(1, tree.root.value)
  end)

  it("leaves memory flat", function()
    local function churn()
      for i = 1, 10000 do
        local node = m.node_spawn(i)
        node.target, node.think = m.Point(node.at), function() return i end
        node:free()
      end
      collect()
      return collectgarbage "count"
    end
    local before = churn()
    assert.is_true(churn() - before < 300)
  end)
end)

for _, kind in ipairs {
  { "an owned result", m.node_new, m.node_free, "live_nodes", "at" },
  { "an owned output", function(x) return select(2, m.node_open(x)) end, m.node_free,
    "live_nodes", "at" },
  { "a value with a finalizer", function() return m.Buffer() end, m.buffer_finalize,
    "live_buffers", "size" },
  { "a returned value with a finalizer", m.buffer_make, m.buffer_finalize, "live_buffers", "size" },
} do
  local title, make, finish, counter, member = table.unpack(kind)
  describe(title, function()
    it("is ended by the collector, once its last member is let go", function()
      local held = { make(1)[member] }
      collect()
      assert.same({ 1, true }, { m[counter], albedo.valid(held[1]) })
      held[1] = nil
      collect()
      assert.equal(0, m[counter])
    end)

    it("is ended by <close>, also on an error", function()
      local part
      raises("oops", function()
        local object <close> = make(1)
        part = object[member]
        error "oops"
      end)
      assert.equal(0, m[counter])
      raises("destroyed", function() return part.x end)
    end)

    it("is ended explicitly, and then not again", function()
      do
        local object <close> = make(1)
        finish(object)
        assert.equal(0, m[counter])
        raises("destroyed", finish, object)
      end
      assert.equal(0, m[counter])
    end)
  end)
end

describe("ownership", function()
  it("gives nil for NULL", function()
    assert.is_nil(m.node_new(-1))
    assert.same({ false }, { m.node_open(-1) })
  end)

  it("covers opaque types and strings", function()
    local secret = m.secret_new(42)
    assert.equal(42, secret:code())
    secret:free()
    raises("destroyed Secret", m.secret_code, secret)
    assert.equal("aaa", m.text_repeat(97, 3))
  end)

  it("leaves the host's objects alone", function()
    local node = m.node_spawn(1)
    do local _ <close> = node end
    assert.equal(1, node.value)
    node:free()
  end)

  it("covers members and elements with finalizers", function()
    local stereo, array = m.Stereo(), albedo.array(m.Buffer, 3)
    assert.same({ 5, 1 }, { m.live_buffers, stereo.sides[2].size.y })
    raises("cannot finalize", m.buffer_finalize, stereo.sides[1])
    raises("has a finalizer", function() array[1] = array[2] end)
    raises("has a finalizer", albedo.copy, stereo)
    raises("already initialised", m.buffer_init, array[1])
  end)

  it("finalizes what a failed constructor had begun", function()
    raises("expected integer", m.Buffer, { size = { "wide" } })
    collect()
    assert.equal(0, m.live_buffers)
  end)

  it("holds for an object that a finalizer brings back", function()
    local rescued
    setmetatable({ m.node_new(1), m.Buffer() }, { __gc = function(self) rescued = self end })
    collect()
    raises("destroyed Node", function() return rescued[1].value end)
    raises("destroyed Buffer", function() return rescued[2].size end)
  end)
end)

for title, borrow in pairs {
  ["a borrowed result"] = m.tree_top, ["an owned field"] = function(tree) return tree.root end,
} do
  describe(title, function()
    it("keeps its owner alive", function()
      local root = borrow(m.tree_new(5))
      collect()
      assert.same({ 5, 1 }, { root.value, m.live_nodes })
    end)

    it("ends with its owner", function()
      local tree = m.tree_new(5)
      local root = borrow(tree)
      local at, view = root.at, root:view()
      tree:free()
      assert.is_false(albedo.valid(root) or albedo.valid(at) or albedo.valid(view))
    end)

    it("keeps what a script stored in it", function()
      local tree = m.tree_new(5)
      borrow(tree).target = m.Point(8)
      collect()
      assert.equal(8, borrow(tree):target_x())
    end)
  end)
end

for title, make in pairs {
  ["a value"] = function() return m.Node() end, ["an owned object"] = m.node_new,
  ["an element"] = function() return albedo.array(m.Node, 2)[2] end,
} do
  describe("a pointer in " .. title, function()
    it("keeps its target until it is overwritten", function()
      local node = make(1)
      node.target = m.Point(7)
      local alive = watch(node.target)
      assert.is_true(alive())
      assert.equal(7, node:target_x())
      node.target = nil
      assert.is_false(alive())
    end)

    it("keeps a retained argument as long as its holder", function()
      local held = { make(1) }
      held[1]:follow(m.Point(7))
      local alive = watch(held[1].target)
      assert.is_true(alive())
      assert.equal(7, held[1]:target_x())
      held[1] = nil
      assert.is_false(alive())
    end)

    it("does not dangle when its target is destroyed", function()
      local node, other = make(1), m.node_spawn(2)
      node.next, node.target = other, other.corners[2]
      other:free()
      assert.is_nil(node.next)
      assert.equal(-1, node:target_x())
    end)

    it("may form a cycle that is collected", function()
      local function cycle()
        local a, b = make(1), make(2)
        a.next, b.next, a.data, a.think = b, a, a, function() return b.value end
        assert.is_true(rawequal(a, a.next.next))
        assert.matches("next = Node: ", tostring(a))
        return watch(a)
      end
      assert.is_false(cycle()())
    end)
  end)
end

describe("a pointer", function()
  it("in a host object keeps its target until that object dies", function()
    local holder = m.Node { next = m.node_spawn(1) }
    holder.next.target = m.Point(7)
    local alive = watch(holder.next.target)
    assert.is_true(alive())
    holder.next:free()
    assert.is_false(alive())
  end)

  it("to a member keeps the whole value, also in a copy", function()
    local copy = albedo.copy(m.Node { target = m.Node { corners = { {}, { 9 } } }.corners[2] })
    collect()
    assert.equal(9, copy:target_x())
  end)

  it("that C hands back finds its value or member", function()
    for _, node in ipairs { m.Node(), m.node_new(1) } do
      assert.is_true(rawequal(node, node:self()))
      assert.is_true(rawequal(node.at, node:position()))
      assert.is_true(rawequal(node.corners[2], node:corner(1)))
      assert.is_false(node == node:position())
    end
  end)

  it("that C hands back keeps its value alive", function()
    local at, value, view = m.Node { { 3 } }:position(), m.Node { value = 4 }:value_pointer(),
      m.Node { value = 5 }:view()
    collect()
    assert.same({ 3, 4, 5 }, { at.x, value[1], view.value })
  end)

  it("into an owned object keeps that alive", function()
    local view, at = m.node_new(5):view(), m.node_new(6):position()
    collect()
    assert.same({ 2, 5, 0 }, { m.live_nodes, view.value, at.x })
  end)
end)

describe("const", function()
  for title, make in pairs { value = function() return m.Node() end, reference = m.node_new } do
    it("holds at every depth of a " .. title, function()
      local node = make(1)
      node.next, node.target, node.data = m.Node(), m.Point(), m.Point()
      local view = node:view()
      for _, point in ipairs { view.at, view.corners[2], view.target, view.next.at, view.data } do
        raises("read-only", function() point.x = 1 end)
        raises("writable", m.point_clear, point)
        raises("writable", function() node.target = point end)
        assert.equal(0, point:sum())
      end
      raises("read-only", function() view.corners[1] = {} end)
      raises("writable", m.node_free, view)
      node.at.x = 3
      assert.is_true(view == node and view.at == node.at and view.at.x == 3)
    end)
  end
end)
