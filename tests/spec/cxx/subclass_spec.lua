-- Virtual methods that a script overrides.
local classes = require "tests.spec.cxx.classes"
local expect = require "tests.spec.support.expect"
local albedo = require "albedo"

local m, leaves_nothing = classes.module, classes.leaves_nothing
local events, Vec = m.events, m.geo.Vec
local Listener, Source = events.Listener, events.Source

local Counter = albedo.subclass(Listener, {
  on_hit = function(self, damage)
    self.hits = (self.hits or 0) + 1
    return damage + self.weight
  end,
  report = function(self) return self.hits end,
})

describe("a subclass", function()
  it("is called through the virtual, with its object", function()
    local source, counter = Source(), Counter(5)
    source:listen(counter)
    assert.same({ 7, 8, 2 }, { source:hit(2), source:hit(3), counter:report() })
    assert.is_true(rawequal(counter, source:at(0)))
    assert.is_true(rawequal(counter, source:const_at(0)))
    assert.equal(Listener, albedo.typeof(counter))
    expect.raises("expected integer", function() counter.weight = "x" end)
  end)

  it("of a template has its default constructor, unless that is deleted", function()
    local Doubler = albedo.subclass(albedo.type "events::Collector<int>",
      { add = function(_, n) return 2 * n end })
    assert.same({ 11, 13 }, { events.collect(Doubler()), events.collect(Doubler(3)) })
    local Holder = albedo.subclass(albedo.type "events::Holder<events::Amount>", {})
    assert.equal(4, events.fetch(Holder(4)))
    assert.has_error(function() Holder() end)
  end)

  it("keeps the methods that it does not override", function()
    assert.same({ 3, 5 }, { events.count_down(Counter(), 3), Counter():secret() })
  end)

  it("overrides a protected method, which scripts cannot call", function()
    assert.equal(6, albedo.subclass(Listener, { hidden = function() return 6 end })():secret())
    expect.raises("has no field 'hidden'", function() return Listener():hidden() end)
  end)

  it("calls the base's version, which may call the override again", function()
    local Slow = albedo.subclass(Listener, {
      countdown = function(self, n) return 10 + Listener.countdown(self, n) end,
    })
    assert.same({ 32, 32 }, { events.count_down(Slow(), 2), Slow():countdown(2) })
  end)

  it("passes values, references and outputs both ways", function()
    local kept
    local Steering = albedo.subclass(Listener, {
      steer = function(_, from, to, tries)
        kept, to.x = from, 3
        return { from.y, 0 }, tries + 3
      end,
      relabel = function(_, given) return m.life.Tracked(given.id + 1) end,
    })
    leaves_nothing(function()
      local steering <close> = Steering()
      assert.same({ 432, 21 }, { events.steer(steering), events.relabel(steering) })
    end)
    assert.equal(2, kept.y)
  end)

  it("gets a copy only of a value that would not last", function()
    local seen
    local spy <close> = albedo.subclass(Listener, {
      steer = function(_, from) seen = from return from, 0 end,
    })()
    events.pass_on(spy, Vec(1, 2))
    classes.collect()
    assert.equal(2, seen.y)
    local known = Vec(1, 2):scale()
    events.pass_on(spy, known)
    known.y = 9
    assert.equal(9, seen.y)
  end)

  it("takes and gives strings", function()
    local Namer = albedo.subclass(events.Namer, {
      rename = function(_, a, b) return a:upper() .. b end,
    })
    assert.equal("A NAME THAT IS TOO LONG TO BE KEPT INSIDE!", Namer():run())
  end)

  it("can be derived from, and changed on one object", function()
    local Loud = albedo.subclass(Counter, {
      on_hit = function(self, damage) return 100 + Counter.on_hit(self, damage) end,
    })
    local loud = Loud()
    assert.same({ 103, 1 }, { Source():ask(loud, 2), loud:report() })
    function loud.countdown() return -1 end
    assert.same({ -1, 2 }, { events.count_down(loud, 2), events.count_down(Loud(), 2) })
  end)

  it("must define each pure virtual", function()
    local Shape = albedo.subclass(events.Abstract, { area = function() return 2 end })
    expect.raises("must define the pure virtual events::Abstract::centre()", Shape)
    function Shape.centre() return Vec(10, 0) end
    assert.same({ 13, 6 }, { events.measure(Shape()), Shape().plain })
    expect.raises("it is pure virtual", events.Abstract.area, Shape())
    function Shape.centre() end
    expect.raises("must give an object", events.measure, Shape())
  end)

  it("refuses what C++ would never call", function()
    local function derive(methods) return albedo.subclass(Listener, methods) end
    expect.raises("(did you mean 'on_hit'?)", derive, { on_hitt = print })
    expect.raises("secret is not virtual", derive, { secret = print })
    expect.raises("weight is a field", derive, { weight = 1 })
    expect.raises("expected a function for on_hit", derive, { on_hit = 1 })
    expect.raises("cannot derive from geo::Vec", albedo.subclass, Vec, {})
    expect.raises("cannot derive from int", albedo.subclass, "int", {})
    expect.raises("expected integer", Counter, "x")
  end)
end)

describe("an error in an override", function()
  it("lets C++ finish, and is raised afterwards", function()
    leaves_nothing(function()
      local source, later = Source(), Counter()
      source:listen(albedo.subclass(Listener, { on_hit = function() error "oops" end })())
      source:listen(later)
      expect.raises("oops", source.hit, source, 1)
      assert.equal(1, source.finished)
      assert.is_nil(later.hits)
    end)
  end)

  it("may be a wrong result, or a yield", function()
    local function ask(method)
      return Source():ask(albedo.subclass(Listener, { on_hit = method })(), 1)
    end
    expect.raises("expected integer, got string", ask, function() return "x" end)
    expect.raises("yield", coroutine.wrap(ask), coroutine.yield)
  end)
end)

describe("an object of a subclass", function()
  it("lives as long as the object that it was given to", function()
    leaves_nothing(function()
      local source = Source()
      source:listen(Counter(1))
      source:listen(Counter(2))
      classes.collect()
      assert.equal(5, source:hit(1))
    end)
  end)

  it("keeps its methods in a smart pointer", function()
    local owner, unique = events.Owner(), Counter(1)
    owner:own(unique)
    owner:share(Counter(2))
    classes.collect()
    assert.same({ 14, 1 }, { owner:hit(), unique.hits })
    assert.is_true(rawequal(unique, owner.unique))
    owner.unique = Counter(3)
    classes.collect()
    assert.same({ false, 16 }, { albedo.valid(unique), owner:hit() })
  end)

  it("does not pile up in a const method's object", function()
    local source, before = Source(), classes.alive()
    for _ = 1, 10 do source:ask(Counter(), 1) end
    assert.equal(before + 1, classes.alive())
    assert.equal(0, source.finished)
  end)

  it("ends when it is closed, or when C++ deletes it", function()
    leaves_nothing(function()
      local dismissed = Counter()
      events.dismiss(dismissed)
      expect.raises("destroyed events::Listener", function() return dismissed.hits end)
      local closed <close> = Counter()
      function closed.on_hit() local _ <close> = closed end
      expect.raises("in progress is using", Source().ask, Source(), closed, 1)
    end)
  end)
end)
