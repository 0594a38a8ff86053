-- Whole scripts in stock lua5.4: several modules, and the end of the state.
local build = require "tests.spec.support.build"
local modules = require "tests.spec.support.modules"
local contains = require("tests.spec.support.expect").contains

local _, twin = modules.from_text([[
  typedef struct Vec3 { float x, y, z; } Vec3;
  typedef struct Money { double amount; } Money;
  static inline float vec3_height(const Vec3 *v) { return v->y; }
  static inline Vec3 *vec3_same(Vec3 *v) { return v; }
  static inline int last_of(const int *all ALB(len(count)), int count) { return all[count - 1]; }
]], nil, { name = "twin" })

local function run(script)
  local cpath = ("%s/?.so;%s/?.so;%s/?.so;"):format(
    modules.fixture_dir "bind/values", modules.fixture_dir "bind/owners", twin)
  local result = build.stock_lua {
    "-W", "-e", ("package.cpath = %q .. package.cpath"):format(cpath), "-e", script,
  }
  assert.same({ "", 0 }, { result.stderr, result.status })
  return result.stdout
end

describe("modules in stock Lua", function()
  it("share one registry, whichever is required first", function()
    assert.equal("true\ttrue\n", run [[
      local values, albedo, owners = require "values", require "albedo", require "owners"
      print(albedo.type "Ship" == values.Ship, albedo.typeof(owners.Node().at) == owners.Point)
    ]])
  end)

  it("share a type of one name and layout, and its methods", function()
    assert.equal("true\t2.0\t4.0\n", run [[
      local values = require "values"
      local early = values.Vec3(1, 2, 3)
      assert(not pcall(function() return early:height() end))
      local twin = require "twin"
      print(values.Vec3 == twin.Vec3, early:height(), (twin.Vec3(0, 2) + early).y)
    ]])
  end)

  it("keep apart types that share only a name", function()
    local output = run [[
      local albedo, values = require "albedo", require "values"
      assert(albedo.type "Money" == values.Money)
      local twin = require "twin"
      print(albedo.new("twin.Money", { 1.5 }))
      print(pcall(values.money_whole, twin.Money()))
      print(pcall(albedo.type, "Money"))
    ]]
    contains("Money{amount = 1.5}\n", output)
    contains("expected values.Money, got twin.Money, which has another layout\n", output)
    assert.matches("\nfalse\t[^\n]*Money[^\n]*\n$", output)
  end)

  it("can be required again", function()
    assert.equal("true\n", run [[
      local first = require "values"
      package.loaded.values, package.loaded.albedo = nil, nil
      print(require "albedo".typeof(first.Vec3()) == require "values".Vec3)
    ]])
  end)
end)

describe("a state that closes", function()
  local function ends(script) return run('m = require "owners"; m.announce_ends()\n' .. script) end

  it("ends each object once", function()
    assert.equal("node 1, target -1\n", ends "node = m.node_new(1); node.next = node")
    assert.equal("node 2, target -1\n", ends "root = m.tree_new(2):top()")
    assert.equal("buffer 3\n", ends "size = m.buffer_make(3).size")
    assert.equal("buffer 4\n", ends "buffer = m.buffer_make(4); buffer:finalize()")
  end)

  it("ends an object before what it points to", function()
    assert.equal("node 1, target 7\n", ends "node = m.node_new(1); node.target = m.Point(7)")
    assert.matches("^node 1, target 7\n", ends [[
      node, later = m.node_new(1), m.node_new(2)
      later.at.x, node.target = 7, later.at
    ]])
  end)

  it("ends an object that a late finalizer makes", function()
    assert.equal("node 5, target -1\n",
      ends "last = setmetatable({}, { __gc = function() m.node_new(5) end })")
  end)

  it("takes a table of a new length from a late finalizer", function()
    assert.equal("2\n", run [[
      local m = require "twin"
      last = setmetatable({}, { __gc = function() print(m.last_of { 1, 2 }) end })
      m.last_of { 1, 2, 3 }
      collectgarbage()
    ]])
  end)

  it("gives a late finalizer its own values back from C", function()
    assert.equal("", run [[
      local m = require "twin"
      last = setmetatable({}, { __gc = function()
        local all = {}
        for i = 1, 30 do all[i] = m.Vec3():same() end
        for i = 1, 30 do assert(rawequal(all[i], all[i]:same())) end
      end })
      collectgarbage "stop"
      early = m.Vec3():same()
    ]])
  end)

  it("gives an error to a finalizer that runs after Albedo has gone", function()
    assert.equal("false\tfalse\tfalse\n", run [[
      first = setmetatable({}, { __gc = function()
        print(pcall(function() return node.value end), pcall(new, 1), (pcall(Point)))
      end })
      local m = require "owners"
      node, new, Point = m.node_new(1), m.node_new, m.Point
    ]])
  end)
end)
