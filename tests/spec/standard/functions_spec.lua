-- std::function in both directions, and an engine's own counted pointer.
local albedo = require "albedo"
local common = require "tests.spec.standard.common"
local expect = require "tests.spec.support.expect"

local m = common.module

local function collect()
  for _ = 1, 4 do collectgarbage() end
end

describe("a std::function", function()
  after_each(common.check_counts)

  it("takes a Lua function, and gives the same one back", function()
    local desk, double = m.Desk(), function(number) return number * 2 end
    assert.is_nil(desk.scale)
    desk.scale = double
    assert.same({ 8, double }, { desk:run(4), desk.scale })
    desk.scale = nil
    assert.equal(-1, desk:run(4))
    expect.raises("Desk.scale: expected function, got number", function() desk.scale = 1 end)
  end)

  it("keeps that function for as long as C++ has a copy", function()
    local desk, seen = m.Desk(), setmetatable({}, { __mode = "v" })
    do
      local captured = { 3 }
      seen[1], desk.scale = captured, function() return captured[1] end
    end
    collect()
    assert.equal(3, desk:run(0))
    desk.scale = function() desk.scale = nil return collect() or 5 end
    assert.same({ 5, -1 }, { desk:run(0), desk:run(0) })
    assert.is_nil(seen[1])
  end)

  it("passes strings and references", function()
    local bag, names = m.Bag { items = { { name = "a" }, { name = "b" } } }, {}
    bag:each(function(item, name) item.weight, names[#names + 1] = 9, name end)
    assert.same({ { "a", "b" }, 9 }, { names, bag.items[2].weight })
    assert.equal(("in"):rep(40), m.transform(function(text, count) return text:rep(count * 20) end))
  end)

  it("carries errors in both directions", function()
    expect.raises("mine", m.transform, function() error "mine" end)
    expect.raises("expected string", m.transform, function() return {} end)
    expect.raises("std::domain_error: negative", m.adder(1), -1)
    expect.raises("bad_function_call", m.transform, nil)
  end)

  it("of C++'s is a Lua function", function()
    local desk = m.Desk { scale = m.adder(2) }
    local scale = desk.scale
    assert.equal(3, desk:run(1))
    desk.scale = nil
    collect()
    assert.equal(7, scale(5))
    expect.raises("expected integer", scale, "x")
  end)
end)

describe("a counted pointer", function()
  after_each(common.check_counts)

  it("shares an object that a script has made", function()
    local model, mesh = m.Model(), m.Mesh()
    assert.equal(1, mesh.count)
    model.mesh, model.fixed = mesh, mesh
    assert.same({ 3, true }, { mesh.count, model.mesh == mesh })
    mesh = nil -- luacheck: ignore
    collect()
    assert.same({ 1, 3 }, { m.alive, model.fixed.count })
  end)

  it("keeps an object that C++ has dropped", function()
    local model = m.Model { mesh = m.make_mesh(), fixed = { size = 2 } }
    local mesh = model.mesh
    model.mesh = nil
    collect()
    assert.same({ 1, 2 }, { mesh.count, m.size_of(model.fixed) })
    expect.raises("read-only", function() model.fixed.size = 1 end)
  end)

  it("is saved once", function()
    local mesh = m.Mesh()
    local model = albedo.decode(m.Model, albedo.encode(m.Model { mesh = mesh, fixed = mesh }))
    assert.same({ 3, true }, { model.mesh.count, model.mesh == model.fixed })
  end)
end)
