-- Several bases, virtual bases and the dynamic type.
local classes = require "tests.spec.cxx.classes"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local albedo = require "albedo"

local bases = classes.module.bases
local Both = bases.Both

describe("a class with several bases", function()
  it("has all their fields and methods", function()
    local both = Both { size = 5, plain = 8 }
    both.extent.x, both.bits = 9, 2
    assert.same({ 1, 5, 2, 9, 8, 3 },
      { both.name, both.size, both.bits, both.extent.x, both.plain, both.own })
    assert.same({ 2, 10, 8 }, { both:kind(), both:doubled(), both:plain_value() })
    assert.equal(5, albedo.totable(both).size)
  end)

  it("is passed, stored and assigned as each", function()
    local both, slot = Both { size = 5, plain = 8 }, bases.Slot()
    slot.sized, slot.plain = both, both
    assert.same({ 5, 8 }, { bases.size_of(both), bases.plain_of(both) })
    assert.same({ 5, 8 }, { slot:size(), slot.plain.plain })
    assert.is_true(rawequal(both, slot.sized))
  end)

  it("prefers the overload for the nearest", function()
    assert.same({ "Both", "Named" }, { bases.nearest(Both()), bases.nearest(bases.Named()) })
  end)

  it("is one object by any of them", function()
    local value, made = Both(), bases.new_both()
    assert.is_true(rawequal(value, bases.as_sized(value)))
    assert.is_true(rawequal(value, bases.as_plain(value)))
    assert.is_true(rawequal(made, bases.as_sized(made)))
    assert.is_true(made == bases.as_plain(made))
    assert.equal(3, albedo.cast(Both, bases.as_plain(made)).own)
    bases.destroy(made)
  end)

  it("ends whole when it is destroyed as a base", function()
    classes.leaves_nothing(function()
      local made = bases.new_both()
      local plain, extent = bases.as_plain(made), made.extent
      bases.destroy(made)
      assert.same({ false, false, false },
        { albedo.valid(made), albedo.valid(plain), albedo.valid(extent) })
    end)
  end)
end)

describe("a base pointer", function()
  it("is the most derived class that is reflected", function()
    assert.equal(Both, albedo.typeof(bases.new_private()))
    assert.equal(3, bases.new_private().own)
  end)

  it("is freed as the base when it is owned", function()
    classes.leaves_nothing(function()
      assert.equal(3, bases.owned_both().own)
      local closed <close> = bases.owned_both()
      assert.equal(Both, albedo.typeof(closed))
      bases.destroy(bases.owned_both())
    end)
  end)

  it("cannot be cast to what it is not", function()
    expect.raises("this bases::Sized is no bases::Both", albedo.cast, Both, bases.Sized())
  end)
end)

describe("a virtual base", function()
  it("is one part, with its fields and methods", function()
    local diamond = bases.Diamond()
    diamond.root = 20
    assert.same({ 20, 20, 11, 12, 13 },
      { diamond.root, diamond:get_root(), diamond.left, diamond.right, diamond.bottom })
    assert.is_true(rawequal(diamond, bases.as_root(diamond)))
    assert.equal(10, bases.Right().root)
    expect.raises("did you mean 'root'?", function() return diamond.rot end)
  end)

  it("is never left out of a save in silence", function()
    local path = files.temp_dir() .. "/save"
    expect.raises("bases::Root.root is in a virtual base", albedo.save, path, bases.Diamond())
    expect.raises("or give bases::Left `save`", albedo.save, path, bases.Left(), "json")
    albedo.save(path, bases.Cached { own = 3 })
    assert.equal(3, albedo.load(bases.Cached, path).own)
  end)
end)
