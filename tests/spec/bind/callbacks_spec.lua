local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises
local m = require("tests.spec.support.modules").fixture "bind/callers"

local contains = require("tests.spec.support.expect").contains

local function increment(x) return x + 1 end

describe("a function pointer", function()
  it("from C can be called, with checks", function()
    local button = m.Button()
    assert.is_nil(button.on_click)
    button:wire()
    assert.same({ 6, 101, 9 }, { button.on_click(2), button.on_key(1), m.get_tripler()(3) })
    raises("expected integer, got string", button.on_click, "2")
  end)

  it("takes a function from C or Lua, and gives it back", function()
    for fn, result in pairs { [m.negate] = -2, [m.get_tripler()] = 6, [increment] = 3 } do
      local button = m.Button { on_click = fn }
      assert.equal(fn, button.on_click)
      assert.same({ result, result }, { button:click(2), m.apply(fn, 2) })
    end
  end)

  it("keeps a Lua function until it is replaced, also in a copy", function()
    local step = 5
    local button = albedo.copy(m.Button { on_click = function(x) return x + step end })
    local alive = common.watch(button.on_click)
    assert.is_true(alive())
    assert.equal(6, button:click(1))
    button.on_click = nil
    assert.is_false(alive())
  end)

  it("may be cleared by the function that it holds", function()
    local button = m.Button()
    button.on_click = function(x)
      button.on_click = nil
      common.collect()
      return x
    end
    assert.equal(4, button:click(4))
  end)

  it("may hold thousands of functions at once", function()
    local buttons, sum = albedo.array(m.Button, 5000), 0
    for i = 1, #buttons do buttons[i].on_click = function(x) return x * i end end
    common.collect()
    for _, button in ipairs(buttons) do sum = sum + button:click(2) end
    assert.equal(5000 * 5001, sum)
  end)
end)

describe("a callback", function()
  it("gets arguments of every kind", function()
    local got
    assert.equal(2.5, m.with_kinds(function(...)
      got = { ... }
      return 2.5
    end))
    assert.same({ a = 1, b = 2 }, albedo.totable(table.remove(got)))
    assert.same({ -3, -1, 0.5, true, "text" }, got)
    assert.equal(11, m.with_array(function(values) return #values + values[4] end))
  end)

  it("gives structs, strings and outputs", function()
    assert.equal(7, m.with_pair_result(function() return { 3, 4 } end):total())
    assert.equal(60, m.with_text_result(function() return ("x"):rep(60) end, common.collect))
    assert.equal(8, m.with_output(function() return true, 8 end))
  end)

  it("does not see user data", function()
    local function count(...) return 10 * select("#", ...) + ... end
    assert.equal(15, m.with_context(count, 5))
    assert.equal(15, m.Button { on_key = count }:press(5))
  end)

  it("finds an object that went through a void pointer", function()
    assert.equal(3, m.with_pointer(function(pair) return pair.a end, m.Pair(3)))
  end)

  it("may be nil where nullable", function()
    assert.same({ 1, 2 }, { m.apply_if(nil, 1), m.apply_if(increment, 1) })
  end)

  it("cannot keep one of C's locals, or a scoped object", function()
    local kept
    assert.equal(9, m.with_local(function(pair) kept, pair.a = pair, 9 end))
    raises("destroyed Pair", function() return kept.a end)
    m.with_scoped(function(pair) kept = pair end)
    raises("destroyed Pair", function() return kept.a end)
  end)

  it("lives on when it is retained", function()
    local step = 7
    m.subscribe(function(x) return x + step end)
    common.collect()
    assert.equal(8, m.publish(1))
  end)

  it("does not pile up when it is not", function()
    local function churn()
      for i = 1, 5000 do m.apply(function() return i end, 0) end
      common.collect()
      return collectgarbage "count"
    end
    local before = churn()
    assert.is_true(churn() - before < 200)
  end)

  it("may call C, which calls back", function()
    local function factorial(n) return n == 0 and 1 or n * m.apply(factorial, n - 1) end
    assert.equal(3628800, factorial(10))
  end)

  it("outlives the coroutine that made it", function()
    local button = m.Button()
    local function start(step)
      local thread = coroutine.create(function()
        button.on_click = function(x) return x + step end
        coroutine.yield(button:click(0))
      end)
      assert.same({ true, step }, { coroutine.resume(thread) })
      return common.watch(thread)
    end
    assert.is_false(start(3)())
    assert.equal(4, button:click(1))
    assert.equal(5, coroutine.wrap(m.button_click)(button, 2))
  end)

  it("may run coroutines of its own", function()
    assert.equal(3, m.apply(coroutine.wrap(function(x)
      coroutine.yield(m.apply(increment, x))
    end), 2))
  end)
end)

describe("a callback that fails", function()
  -- Asserts that C finished with a zero, that the script then got the error, and that all is well.
  local function fails(part, apply, fn)
    m.apply(increment, 1)
    local frames = m.finished_frames
    local message = raises(part, apply, fn, 1)
    assert.same({ frames + 1, 0 }, { m.finished_frames, m.last_result })
    assert.equal(2, m.apply(increment, 1))
    return message
  end

  it("is raised afterwards, with its traceback", function()
    local function culprit() error "boom" end
    local message = fails("boom", m.apply, function() culprit() end)
    contains("stack traceback:", message)
    contains("culprit", message)
  end)

  it("is raised in the coroutine that waits", function()
    fails("boom", coroutine.wrap(m.apply), function() error "boom" end)
  end)

  it("may have given a wrong result", function()
    fails("expected integer, got nil", m.apply, function() end)
    fails("out of range", m.apply, function() return 1 << 40 end)
  end)

  it("may have yielded", function()
    fails("yield", coroutine.wrap(m.apply), coroutine.yield)
  end)

  it("may have been called from another thread", function()
    local ran = false
    fails("another thread", m.apply_on_thread, function() ran = true end)
    assert.is_false(ran)
  end)

  it("keeps an error that is no string", function()
    local thrown = {}
    assert.equal(thrown, select(2, pcall(m.apply, function() error(thrown) end, 1)))
  end)

  it("reports the first error, and lets C's loop end", function()
    local frames = m.finished_frames
    raises("at 2", m.sum_over, function(i) return i < 2 and i or error("at " .. i) end, 5)
    assert.equal(frames + 5, m.finished_frames)
  end)

  it("may be caught in an outer callback", function()
    assert.equal(3, m.sum_over(function(i) return pcall(m.apply, error, i) and 0 or i end, 2))
  end)

  it("may have recursed without end", function()
    local function endless(x) return m.apply(endless, x) end
    raises("stack overflow", endless, 1)
    assert.equal(2, m.apply(increment, 1))
  end)
end)
