-- Overloads, default arguments, references and exceptions.
local classes = require "tests.spec.cxx.classes"
local expect = require "tests.spec.support.expect"

local pick, Vec = classes.module.pick, classes.module.geo.Vec

-- Every order of two calls must give the same, whatever the first has left in the cache.
local function assert_choices(overloaded, cases)
  for _, first in ipairs(cases) do
    for _, second in ipairs(cases) do
      assert.equal(first[1], overloaded(table.unpack(first, 2)))
      assert.equal(second[1], overloaded(table.unpack(second, 2)))
    end
  end
end

describe("an overload", function()
  it("is chosen by the kind of value and by its size", function()
    assert_choices(pick.number, {
      { "int", 1 }, { "int", -1 }, { "long long", 1 << 31 }, { "double", 1.0 }, { "double", 0.5 },
      { "bool", false }, { "text", "1" },
    })
    assert_choices(pick.narrow, {
      { "int8", 5 }, { "uint16", 200 }, { "float", -200 }, { "float", 1 << 20 }, { "float", 5.0 },
    })
    assert_choices(pick.shared, { { "int", 1, 2 }, { "long long", 1 << 40, 2 }, { "int", 1, 2.0 } })
  end)

  it("prefers the cheapest kind of text", function()
    assert.same({ "pointer", "view" }, { pick.text "a", pick.view "a" })
  end)

  it("says why another was skipped", function()
    expect.raises("and one that was skipped: parameter 1", pick.partly, true)
    expect.raises("and one that was skipped: parameter 1", pick.Unmade, 1)
  end)

  it("takes an enum for its own values and names", function()
    assert_choices(pick.color, {
      { "Color", pick.Color.Green }, { "double", 7 }, { "Color", "Red" }, { "double", 1.0 },
    })
  end)

  it("is chosen by a table's keys", function()
    assert_choices(pick.table, {
      { "Vec", { x = 1 } }, { "Def", { width = 1 } }, { "Vec", Vec() }, { "Def", pick.Def() },
      { "function", function(n) return n + 1 end },
    })
  end)

  it("is the const twin only for a const object", function()
    local twin = pick.Twin()
    assert_choices(pick.Twin.which, { { "writable", twin }, { "const", twin:frozen() } })
    expect.raises("expected a writable object", function() twin:frozen():set(1) end)
  end)

  it("lists the candidates when none fits", function()
    pick.shared(1, 2)
    local message = expect.raises("pick::shared: no overload takes (integer, string)",
      pick.shared, 1, "")
    expect.contains("\n\tpick::shared(int, int)\n\tpick::shared(long long, int)", message)
    expect.raises("no overload takes ()", pick.number)
    expect.raises("no overload takes (nil)", pick.table, nil)
  end)

  it("lists those that tie", function()
    local message = expect.raises("the call is ambiguous for (integer, integer)", pick.tie, 1, 2)
    expect.contains("pick::tie(int, double)\n\tpick::tie(double, int)", message)
    assert_choices(pick.tie, { { "first", 1, 2.5 }, { "second", 1.5, 2 } })
  end)

  it("is named in full when it is never defined", function()
    assert.equal(1, pick.never_defined "x")
    expect.raises("pick::never_defined(int) is unavailable", pick.never_defined, 1)
  end)
end)

describe("a default argument", function()
  it("may be left out, or be nil at the end", function()
    assert_choices(pick.digits, { { 123, 1 }, { 153, 1, 5 }, { 156, 1, 5, 6 } })
    assert.equal(153, pick.digits(1, 5, nil))
    assert_choices(pick.offset, { { 6, 1 }, { 3, 1, Vec(2) }, { 6, 1, { 2, 0 }, Vec(3) } })
    assert.equal(3, pick.offset(1, Vec(2), nil))
  end)

  it("does not change how errors are worded", function()
    expect.raises("pick::digits: argument #2 (b): expected integer, got nil",
      pick.digits, 1, nil, 3)
    expect.raises("argument #1 (a): expected integer, got nil", pick.digits)
    expect.raises("expected 3 arguments, got 4", pick.digits, 1, 2, 3, 4)
  end)
end)

describe("a reference", function()
  it("to a number is a number, and comes back if it is not const", function()
    assert.equal(5, pick.bump(2, 3))
    assert.equal(4, pick.Twin({ n = 4 }):place())
  end)

  it("refuses nil and albedo.null", function()
    expect.raises("expected geo::Vec, got nil", function() return Vec():dot(nil) end)
    expect.raises("expected geo::Vec", function() return Vec():dot(require("albedo").null) end)
    expect.raises("expected geo::Vec", Vec.dot, require("albedo").null, Vec())
  end)
end)

describe("an exception", function()
  it("is an error with its type and its text", function()
    expect.raises("pick::fail: std::out_of_range: too far", pick.fail, 1)
    expect.raises("pick::fail: int", pick.fail, 2)
    expect.raises("pick::fail: pick::Def", pick.fail, 3)
    expect.raises("too far", pick.fail, 1.0)
    assert.equal(4, pick.fail(4))
  end)

  it("leaves no result to destroy", function()
    classes.leaves_nothing(function() expect.raises("no result", pick.fail_to_make) end)
  end)
end)
