-- Classes as games build them: C++11, with no RTTI and no exceptions.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"
local albedo = require "albedo"

local folder = files.temp_dir()
shell.check(shell.join({ build.command, "build", "lean", "tests/fixtures/cxx/lean/lean.hpp", "-o",
  folder, "--", "-std=c++11", "-fno-rtti", "-fno-exceptions", "-Wall", "-Wextra",
  "-Wno-unused-parameter", "-Werror" }, build.flags),
  { env = { CXX = build.sanitized and "g++" or "clang++" } })
package.cpath = folder .. "/?.so;" .. package.cpath
local m = require "lean"

describe("a subclass", function()
  it("runs the base's version of methods of every shape", function()
    local shapes = albedo.subclass(m.Shapes, { step = function() return 100 end })(0)
    assert.same({ 112, "plain" }, { shapes:run(), shapes:get_label() })
  end)

  it("overrides them", function()
    local shapes = albedo.subclass(m.Shapes, {
      step = function() return 0 end,
      twice = function(self, a, b) return b and 1000 or m.Shapes.twice(self, a, 10) end,
      ["operator()"] = function(_, n) return 10 * n end,
      limit = function() return 400 end,
      label = function(self, mood) return m.Shapes.label(self) .. mood end,
      mood = function(_, judge, level) return not judge and level == 0.5 and "Angry" end,
    })(0)
    assert.same({ 22 + 1000 + 30 + 400 + 1, "plain1" }, { shapes:run(), shapes:get_label() })
  end)

  it("reaches the methods of a template and of a virtual base", function()
    assert.equal(5, albedo.subclass(m.Numbers, { take = function(_, n) return n + 1 end })():feed())
    local bottom = albedo.subclass(m.Bottom, {
      side = function(self) return 10 * self.top + m.Bottom.side(self) end,
    })()
    assert.equal(12, m.side_of(bottom))
    assert.is_true(rawequal(bottom, m.same(bottom)))
  end)

  it("is refused for what is final", function()
    expect.raises("cannot derive from Sealed", albedo.subclass, m.Sealed)
    expect.raises("cannot be overridden", albedo.subclass, m.Shapes, { fixed = print })
  end)
end)

describe("a base pointer", function()
  it("is the whole object if Lua owns that, and can otherwise be cast", function()
    local bottom = m.Bottom()
    assert.is_true(rawequal(bottom, m.same(bottom)))
    local sink = m.static_pair()
    assert.equal("Sink<int>", albedo.typeof(sink).name)
    assert.equal(5, albedo.cast(m.Pair, sink).own)
  end)
end)
