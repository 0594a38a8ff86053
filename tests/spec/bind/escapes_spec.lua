-- Pointers that reach C, and must not outlast what they point to. Most faults here show only in
-- the sanitized build.
local albedo = require "albedo"
local collect = require("tests.spec.bind.common").collect
local m = require("tests.spec.support.modules").fixture "bind/owners"

local function long_text() return ("x"):rep(99) end

describe("an argument that C gives back", function()
  it("lives on as the result", function()
    local point = m.point_echo { 1, 2 }
    collect()
    assert.equal(3, point:sum())
  end)

  it("lives on in a returned struct", function()
    local item = m.item_wrap(m.Point(4))
    collect()
    assert.equal(4, item.target.x)
  end)

  it("lives on in a returned struct if it is a string", function()
    local label = m.label_wrap(long_text())
    collect()
    assert.equal(long_text(), label.text)
  end)
end)

describe("a retained argument", function()
  it("does not dangle once it is destroyed", function()
    local node, other = m.Node(), m.node_spawn(1)
    node:follow(other.at)
    other:free()
    assert.is_false(albedo.valid(node.target))
  end)
end)

describe("a call in progress", function()
  it("keeps what a callback removes from a field", function()
    local label = m.Label(long_text())
    assert.equal(99, label:measure(function()
      label.text = nil
      collect()
    end))
  end)

  it("keeps every result of a callback", function()
    assert.equal(198, m.measure_both(long_text, collect))
  end)
end)

describe("a struct with a finalizer", function()
  it("cannot be kept from a callback's argument", function()
    local kept
    local buffer <close> = m.Buffer()
    pcall(m.buffer_lend, buffer, function(lent) kept = lent end)
    assert.is_false(albedo.valid(kept))
  end)

  it("cannot be a callback's result, which C would finalize too", function()
    assert.has_error(function() m.buffer_consume(function() return {} end) end)
  end)
end)

describe("an array that C manages", function()
  it("cannot be lost by replacing the struct around it", function()
    local path <close> = m.path_new(2)
    local route = m.route_around(path)
    assert.has_error(function() route.path = {} end)
    assert.has_error(function() route.path = m.Path() end)
    assert.equal(2, #path.points)
  end)
end)
