-- Namespaces, statics, constructors, destructors and operators.
local build = require "tests.spec.support.build"
local classes = require "tests.spec.cxx.classes"
local expect = require "tests.spec.support.expect"
local modules = require "tests.spec.support.modules"
local albedo = require "albedo"

local m, leaves_nothing = classes.module, classes.leaves_nothing
local geo, life = m.geo, m.life
local Vec, Tracked = geo.Vec, life.Tracked

local function xy(v) return { v.x, v.y } end

describe("a namespace", function()
  it("is a table", function()
    assert.equal(6, geo.deep.deeper.twice(3))
    assert.equal(geo.deep, m.geo.deep)
    geo.deep.deeper.answer = 43
    assert.equal(43, geo.deep.deeper.answer)
  end)

  it("lists only what is directly in it", function()
    local function names(scope)
      local list = {}
      for name in pairs(scope) do table.insert(list, name) end
      table.sort(list)
      return table.concat(list, " ")
    end
    assert.equal("Box Crate Line Mat Point Unset Vec deep operator- operator/ operator==",
      names(geo))
    assert.equal("bases events geo life pick std", names(m))
  end)

  it("names what it lacks", function()
    expect.raises("has no 'geo::Vek' (did you mean 'geo::Vec'?)", function() return geo.Vek end)
    expect.raises("read-only", function() geo.deep = print end)
  end)

  it("is part of a type's name", function()
    assert.equal(Vec, albedo.type "geo::Vec")
    assert.equal(geo.Box.Corner, albedo.type "classes.geo::Box::Corner")
    assert.equal("const geo::Vec *", albedo.type("const geo::Vec *").name)
  end)
end)

describe("a class", function()
  it("has statics, nested types and enumerators, and inherits them", function()
    geo.Box.made = 5
    assert.same({ 5, 8, 99 }, { geo.Crate.made, geo.Box.most, geo.Box.size() })
    assert.same({ 4, 1, 1 }, { geo.Box.Mode.Moving, geo.Box.Right, geo.Box.Side.Right })
    assert.equal(2, geo.Crate.Corner({ at = 2 }).at)
    expect.raises("geo::Box.most is read-only", function() geo.Box.most = 1 end)
    expect.raises("geo::Box::made is static", function() return geo.Box().made end)
  end)

  it("takes an enum class's constant by its own name", function()
    assert.equal(4, geo.Box({ mode = "Moving" }).mode)
    assert.equal("Moving", geo.Box.Mode[4])
  end)

  it("keeps its own properties where a method has their name", function()
    assert.equal("geo::Box", geo.Box.name)
    assert.equal("box", geo.Box():name())
    assert.equal("box", m["geo::Box::name"](geo.Box()))
  end)
end)

describe("a constructor", function()
  it("is chosen by its arguments", function()
    assert.same({ { 0, 0 }, { 3, 3 }, { 1, 2 } }, { xy(Vec()), xy(Vec(3)), xy(Vec(1, 2)) })
    assert.same({ 1, 2 }, xy(Vec(Vec(1, 2))))
    assert.same({ 1, 2 }, xy(albedo.new("geo::Vec", 1, 2)))
    local message = expect.raises("geo::Vec: no overload takes (string)", Vec, "x")
    expect.contains("geo::Vec(float x, float y)", message)
  end)

  it("runs before fields are assigned by name", function()
    local box = geo.Box { low = { y = 2 } }
    assert.same({ { 0, 2 }, { 1, 1 } }, { xy(box.low), xy(box.high) })
    assert.equal(3, life.Holder({ first = { id = 1 } }).count)
    expect.raises("has no field 'lwo' (did you mean 'low'?)", geo.Box, { lwo = 1 })
    expect.raises("has no default constructor", life.NoDefault, { n = 1 })
  end)

  it("takes a list as its arguments, wherever a value is wanted", function()
    assert.same({ 3, 3 }, xy(Vec { 3 }))
    assert.equal(11, Vec(1, 2):dot { 3, 4 })
    assert.equal(5, life.n_of { 5 })
    local box = geo.Box { high = { 7 } }
    box.low = { 2, 3 }
    assert.same({ { 2, 3 }, { 7, 7 } }, { xy(box.low), xy(box.high) })
    expect.raises("either the arguments of a constructor, or fields", Vec, { 1, y = 2 })
  end)

  it("need not be listed to be the default one", function()
    local line = geo.Line()
    line.from = { x = 3 }
    assert.same({ { 3, 2 }, { 1, 2 } }, { xy(line.from), xy(geo.Point()) })
    assert.same({ { 1, 5 }, 13 }, { xy(geo.Point { y = 5 }), line.from:cross { y = 5 } })
  end)

  it("starts on zeros when it has no arguments", function()
    for _ = 1, 100 do
      local unset = geo.Unset()
      assert.equal(0, unset.values[3])
      unset.values[3] = 1
      collectgarbage "step"
    end
  end)

  it("takes a table for its own parameter", function()
    assert.equal(6, m.pick.Window({ width = 2, height = 3 }).area)
  end)

  it("refuses a list that holds itself", function()
    local list = {}
    list[1] = list
    assert.has_error(function() return Vec(1, 2):dot(list) end)
  end)

  it("leaves nothing behind when it throws", function()
    leaves_nothing(function()
      expect.raises("life::Tracked: std::invalid_argument: a negative id", Tracked, -1)
      expect.raises("std::runtime_error: an unlucky copy", albedo.copy, Tracked(13))
      expect.raises("an unlucky copy", life.id_of, Tracked(13))
    end)
  end)

  it("keeps alive what it gets by pointer", function()
    leaves_nothing(function()
      local before = classes.alive()
      local watcher = life.Watcher(Tracked(4))
      assert.same({ before + 1, 4 }, { classes.alive(), watcher:id() })
    end)
  end)

  it("is missing from an abstract class", function()
    expect.raises("abstract", m.events.Abstract)
  end)
end)

describe("a class value", function()
  it("is destroyed exactly once", function()
    leaves_nothing(function()
      local kept
      do
        local closed <close> = Tracked(1)
        kept = closed
      end
      expect.raises("destroyed life::Tracked", function() return kept.id end)
      assert.equal(7, albedo.array(Tracked, 3)[3].id)
    end)
  end)

  it("is passed, returned, copied and assigned by its own code", function()
    leaves_nothing(function()
      local counts = life.counts()
      local copied, assigned = counts.copied, counts.assigned
      local made = life.make(5)
      assert.equal(copied, counts.copied)
      assert.same({ 5, 5 }, { life.id_of(made), albedo.copy(made).id })
      assert.equal(copied + 2, counts.copied)
      local holder = life.Holder()
      holder.second = made
      assert.same({ 5, assigned + 1 }, { holder.second.id, counts.assigned })
      albedo.into(holder.first, life.make, 9)
      assert.same({ 9, 5 }, { albedo.copy(holder).first.id, albedo.copy(life.NoDefault(5)).n })
    end)
  end)

  it("is not copied if C++ could not", function()
    expect.raises("has no copy constructor", albedo.copy, life.Unique())
  end)
end)

describe("a method's pointer", function()
  it("keeps its source alive, along a whole list", function()
    leaves_nothing(function()
      local before = classes.alive()
      local node = life.List():first():next()
      assert.same({ before + 1, 3 }, { classes.alive(), node:next().value })
    end)
  end)

  it("ends with its source if it points inside it, or is borrowed", function()
    local inner, last
    do
      local holder <close> = life.Holder()
      local list <close> = life.List()
      inner, last = holder:inner(), list:last()
      assert.equal(holder.second, inner)
    end
    assert.same({ false, false }, { albedo.valid(inner), albedo.valid(last) })
  end)

  it("is the object itself for `return *this`", function()
    local v = Vec(1, 2)
    assert.is_true(rawequal(v, v:scale()))
    assert.same({ 6, 12 }, xy(v:scale(3)))
  end)
end)

-- A test that the cursor which `make` gets from a Shelf keeps that alive, and then lets it go.
local function keeps_shelf(make)
  return function()
    leaves_nothing(function()
      local before = classes.alive()
      local cursor = make(life.Shelf())
      assert.equal(before + 2, classes.alive())
      assert.equal(9, cursor:id())
    end)
  end
end

describe("an iterator that is returned by value", function()
  for way, make in pairs {
    ["a method"] = function(shelf) return shelf:first():next() end,
    ["a function"] = function(shelf) return life.after(shelf:first()) end,
    ["its copy constructor"] = function(shelf) return life.Cursor(shelf:first():next()) end,
    ["albedo.copy"] = function(shelf) return albedo.copy(shelf:first():next()) end,
  } do
    it("keeps its source alive through " .. way, keeps_shelf(make))
  end

  it("may be a plain struct", function()
    local before = classes.alive()
    local mark = life.Shelf():mark()
    assert.equal(before + 2, classes.alive())
    assert.equal(9, mark.item.id)
  end)

  it("does not keep the one before it", function()
    local cursor = life.Shelf():first()
    local earlier = setmetatable({ cursor }, { __mode = "v" })
    cursor = cursor:next()
    classes.collect()
    assert.same({ 0, 9 }, { #earlier, cursor:id() })
  end)

  it("ends with its source if it is borrowed", function()
    local shelf = life.Shelf()
    local cursor = shelf:lent()
    assert.equal(9, cursor:next():id())
    shelf:clear()
    expect.raises("destroyed", function() return cursor:id() end)
  end)
end)

describe("a result that has a destructor", function()
  for way, make in pairs {
    ["a class"] = function(shelf) return shelf:select():at(1) end,
    ["a class that gives an iterator"] = function(shelf) return shelf:select():last() end,
    ["a class that gives its like"] = function(shelf) return shelf:select():same():at(1) end,
    ["an optional"] = function(shelf) return shelf:find() end,
    ["a vector"] = function(shelf) return shelf:all()[2] end,
  } do
    it("keeps its source alive if it points to a class, as " .. way, keeps_shelf(make))
  end

  it("does not keep the one before it", function()
    local selection = life.Shelf():select()
    local earlier = setmetatable({ selection }, { __mode = "v" })
    selection = selection:same()
    classes.collect()
    assert.same({ 0, 9 }, { #earlier, selection:last():id() })
  end)

  it("makes no chain when a loop goes through two classes", function()
    local selection, earlier = life.Shelf():select(), setmetatable({}, { __mode = "k" })
    for _ = 1, 50 do
      selection = albedo.copy(selection:split()[1])
      earlier[selection] = true
    end
    classes.collect()
    local kept = 0
    for _ in pairs(earlier) do kept = kept + 1 end
    assert.same({ 1, 9 }, { kept, selection:last():id() })
  end)

  it("keeps nothing if its destructor may free what it points to", function()
    local before = classes.alive()
    local sample = life.Shelf():sample()
    assert.same({ before + 1, 9 }, { classes.alive(), sample.id })
  end)

  it("keeps nothing if it points to no class", function()
    local before = classes.alive()
    local label = life.Shelf():label()
    assert.same({ before, "oak" }, { classes.alive(), label.text })
  end)
end)

describe("a class that has a `const char *`", function()
  it("keeps the string that its constructor got", function()
    local label = life.Label(("metres"):rep(20))
    classes.collect()
    for i = 1, 100 do assert(("x"):rep(120 - #tostring(i)) .. i) end
    assert.equal(("metres"):rep(20), label.unit)
  end)
end)

describe("operators", function()
  it("are Lua's, whether members, friends or free", function()
    local a, b = Vec(1, 2), Vec(3, 5)
    assert.same({ { 4, 7 }, { -2, -3 }, { -1, -2 } }, { xy(a + b), xy(a - b), xy(-a) })
    assert.same({ { 2, 4 }, { 2, 4 }, 13, { 4, 2 } }, { xy(a * 2), xy(2 * a), a * b, xy(4 / a) })
    assert.same({ 2, 3 }, xy(a + { 1, 1 }))
    assert.same({ true, false, true }, { a == Vec(1, 2), a == b, a ~= geo.Box() })
    assert.same({ true, false, true, true, false }, { a < b, a > b, a <= b, a <= a, a >= b })
    assert.same({ 4, 7 }, xy(a["operator+="](a, b)))
  end)

  it("keep working on an object that is used a lot", function()
    local v = Vec(1, 2)
    for _ = 1, 100 do v:dot(v) end
    assert.same({ 2, 5, 2 }, { (v + v).x, v(1, 2), v[1] })
  end)

  it("include () and [], which keeps C++'s indices", function()
    local v, mat = Vec(1, 2), geo.Mat()
    v[1] = 9
    mat[0] = v
    mat[1][0] = 4
    assert.same({ 21, 9, 4, 97 }, { v(3, 2), mat[0].y, mat.rows[2].x, mat.a })
    expect.raises("read-only", function() mat.a = 1 end)
    expect.raises("has no field 'z'", function() return v.z end)
    expect.raises("no overload takes (boolean)", function() return v[true] end)
    expect.raises("has no operator()", mat)
  end)

  it("list what there is when none fits", function()
    local message = expect.raises("no operator for geo::Vec * string", function()
      return Vec() * "x"
    end)
    expect.contains("geo::Vec::operator*(float by) const", message)
  end)
end)

describe("a call that may throw", function()
  it("constructs an out class each time", function()
    for value = 1, 2 do
      local found, reading = life.measure(value)
      assert.same({ true, 5, value }, { found, reading.unit, reading.value })
      expect.raises("nothing to measure", life.measure, -1)
    end
  end)

  it("owns a result only if there is one", function()
    leaves_nothing(function()
      for _ = 1, 2 do
        assert.equal(4, life.pack(4).tracked.id)
        expect.raises("a negative id", life.pack, -1)
        assert.is_nil(life.pack(0))
      end
    end)
  end)

  it("ends what it destroys either way", function()
    leaves_nothing(function()
      for _, fails in ipairs { false, true } do
        local crate = life.pack(1)
        assert.equal(not fails, (pcall(life.discard, crate, fails)))
        expect.raises("destroyed", life.discard, crate, false)
      end
    end)
  end)
end)

describe("the REPL", function()
  it("completes namespaces, statics and every base's methods", function()
    local result = build.albedo({ "repl" }, { cwd = modules.fixture_dir "cxx/classes", stdin = [[
      m, of = require "classes", require("albedo.repl.members").of_value
      print(of(m).geo.value == m.geo, of(m.geo).Vec.kind, of(m.geo).unit, of(m.geo.Vec).unit.kind)
      print(of(m.bases.Both()).doubled.kind)
    ]] })
    expect.contains("true\ttype\tnil\tfunction\n", result.stdout)
    expect.contains("method\n", result.stdout)
  end)
end)
