-- The corners of the quick ways: a table for `len`, a call that destroys an object, a short call
-- with an `out`, and a callback whose objects are kept. Each must act as the general way does.
local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises

local m = require("tests.spec.support.modules").from_text([[
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef enum Mode { SLOW = 1, FAST = 3 } Mode;
extern void (*meanwhile)(void);
extern void (*listener)(const float *values ALB(len(count)), int count);
extern void (*bare_listener)(const float *first);

static inline float total(const float *values ALB(len(count)), int count) {
  float sum = 0;
  if (meanwhile) meanwhile();
  if (listener) listener(values, count);
  if (bare_listener) bare_listener(values);
  for (int i = 0; i < count; i++) sum += values[i];
  return sum;
}
static inline double dot(const double *a ALB(len(3)), const double *b ALB(len(3))) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
static inline int twice(int16_t *values ALB(len(count)), int count) {
  if (meanwhile) meanwhile();
  for (int i = 0; i < count; i++) values[i] *= 2;
  return count;
}
static inline int last_mode(const Mode *modes ALB(len(count)), int count) {
  return modes[count - 1];
}
static inline const float *second(const float *values ALB(len(count)), int count) ALB(len(1));
static inline const float *second(const float *values, int count) { return values + (count > 1); }
static inline int last_byte(const void *data ALB(len(size)), uint8_t size) {
  return size ? ((const uint8_t *)data)[size - 1] : -1;
}

static inline double fraction(double value, int *whole ALB(out)) {
  if (value >= 1) *whole = (int)value;
  return value - *whole;
}
static inline void length_of(const char *text, uint16_t *length ALB(out)) {
  while (text[*length]) ++*length;
}
static inline long double precise(int n) { return n + 0.5L; }

typedef struct Crate { int weight; } Crate;
extern int crates;
extern void (*fatal)(void) ALB(unwinds);
static inline int crate_free(Crate *crate ALB(destroys, nullable)) {
  int weight = crate ? crate->weight : -1;
  if (meanwhile) meanwhile();
  crates -= !!crate, free(crate);
  if (fatal) fatal();
  return weight;
}
static inline Crate *crate_new(int weight) ALB(owned(crate_free));
static inline Crate *crate_new(int weight) {
  Crate *crate = malloc(sizeof *crate);
  crates++, crate->weight = weight;
  return crate;
}
static inline Crate *crate_grow(int by, Crate *crate ALB(destroys)) ALB(owned(crate_free));
static inline Crate *crate_grow(int by, Crate *crate) { return crate->weight += by, crate; }
static inline void crate_trade(Crate *one ALB(destroys), Crate *other ALB(destroys),
                               int *weights ALB(len(2))) {
  weights[0] = crate_free(one), weights[1] = crate_free(other);
}
static inline int crate_weigh(const Crate *crate) {
  if (meanwhile) meanwhile();
  return crate->weight;
}

typedef struct Yard { Crate *all ALB(len(count)); int count; } Yard;
typedef int (*Visit)(int before, Crate *crate, double after, void *user);
extern Yard yard;
static inline int visit(Crate *crate ALB(nullable), Visit each, void *user ALB(userdata)) {
  return each(1, crate, 2.5, user);
}
static inline void visit_local(void (*each)(Crate *)) { each(&(Crate){7}); }
static inline void visit_const(const Crate *crate, void (*each)(const Crate *)) { each(crate); }
static inline void visit_first(Yard *of, void (*each)(Crate *)) { each(of->all); }
static inline Crate *first_crate(void) ALB(unowned);
static inline Crate *first_crate(void) { return yard.all; }
static inline Crate *loose_crate(void) ALB(unowned);
static inline Crate *loose_crate(void) { return yard.all + yard.count; }
static inline void move_crates(void) { yard.all++; }
]], [[
void (*meanwhile)(void), (*fatal)(void);
void (*listener)(const float *, int), (*bare_listener)(const float *);
int crates;
static Crate stock[3] = {{1}, {2}, {3}};
Yard yard = {stock, 2};
]])

local function list_of(count)
  local list = {}
  for i = 1, count do list[i] = i end
  return list
end

-- The next call runs `body` once, from within C.
local function once_meanwhile(body)
  m.meanwhile = function()
    m.meanwhile = nil
    body()
  end
end

local function forget_callbacks()
  m.meanwhile, m.listener, m.bare_listener, m.fatal = nil, nil, nil, nil
end

describe("a table for len", function()
  after_each(forget_callbacks)

  it("may grow and shrink from call to call", function()
    for _, count in ipairs { 3, 3, 1, 8, 0, 256, 2, 257, 1000, 5 } do
      assert.equal(count * (count + 1) / 2, m.total(list_of(count)))
      common.collect()
    end
  end)

  it("makes no garbage while it fits", function()
    local total, long, short = m.total, list_of(8), list_of(3)
    total(long)
    collectgarbage "stop"
    local before = collectgarbage "count"
    for _ = 1, 10 do total(long) total(short) end
    local after = collectgarbage "count"
    collectgarbage "restart"
    assert.equal(before, after)
  end)

  it("is checked at every call", function()
    for _ = 1, 2 do
      assert.equal(10, m.total { 1, 2, 3, 4 })
      raises("has the key 'x'", m.total, { 1, 2, x = 3 })
      raises("has the key '2'", m.total, { 1, ["2"] = 2 })
      raises("has the key '0'", m.total, { [0] = 1, 2 })
      raises("argument #1 (values)", m.total, { 1, nil, 3 }) -- Its length may be 1 or 3.
      raises("expected number", m.total, { 1, "2" })
      raises("out of range", m.total, { 1e39 })
      raises("is not a Mode", m.last_mode, { 1, 2 })
      assert.same({ 3, 3 }, { m.last_mode { 1, 3 }, (m.last_mode { 1, "FAST" }) })
      assert.equal(math.huge, m.total { math.huge })
    end
  end)

  it("is read by its keys, whatever their order", function()
    for _ = 1, 2 do
      assert.equal(321, m.dot({ [3] = 3, [2] = 2, [1] = 1 }, { 1, 10, 100 }))
    end
  end)

  it("must have just the declared count", function()
    for _ = 1, 2 do
      assert.equal(32, m.dot({ 1, 2, 3 }, { 4, 5, 6 }))
      raises("expected 3 elements, got 2", m.dot, { 1, 2 }, { 4, 5, 6 })
      raises("expected 3 elements, got 4", m.dot, { 1, 2, 3 }, { 4, 5, 6, 7 })
    end
  end)

  it("must fit its length's type, as a string must", function()
    assert.same({ 0, 98, 255, -1 },
      { m.last_byte "a\0", m.last_byte "\0b", m.last_byte(list_of(255)), (m.last_byte "") })
    raises("256 elements are out of range", m.last_byte, ("a"):rep(256))
    local zeros = {}
    for i = 1, 256 do zeros[i] = 0 end
    raises("256 elements are out of range", m.last_byte, zeros)
    raises("expected", m.last_byte, 12)
  end)

  it("gets what C writes, unless the call fails", function()
    local values = { 1, 2, 3 }
    for _ = 1, 2 do assert.equal(3, m.twice(values)) end
    assert.same({ 4, 8, 12 }, values)
    once_meanwhile(function() error "failed" end)
    raises("failed", m.twice, values)
    assert.same({ 4, 8, 12 }, values)
    local array = albedo.array("int16_t", { 5 })
    m.twice(array)
    assert.equal(10, array[1])
  end)

  it("gets what C writes in a call that has other duties and no result", function()
    for weight = 1, 2 do
      local weights = { 0, 0 }
      m.crate_trade(m.crate_new(weight), m.crate_new(7), weights)
      assert.same({ weight, 7 }, weights)
    end
  end)

  it("is not disturbed by a call of the same function meanwhile", function()
    for _, inner in ipairs { list_of(2), list_of(200) } do
      local got
      once_meanwhile(function()
        got = coroutine.wrap(m.total)(inner)
        common.collect()
      end)
      assert.equal(60, m.total { 10, 20, 30 })
      assert.equal(#inner * (#inner + 1) / 2, got)
    end
  end)

  it("is not disturbed by finalizers that call the same function", function()
    local total, wrong = m.total, 0
    local finalized = { __gc = function() wrong = wrong + total { 100, 200 } - 300 end }
    m.listener = function() end -- Each call then needs a new array, which lets the collector run.
    for i = 1, 2000 do
      setmetatable({}, finalized)
      wrong = wrong + total { i, 1, 2 } - (i + 3)
    end
    common.collect()
    assert.equal(0, wrong)
  end)

  it("stays as it was for a script that C has given its array", function()
    local seen = {}
    m.listener = function(values) seen[#seen + 1] = values end
    for i = 1, 3 do m.total { i, 2 * i } end
    m.listener = nil
    m.total { 8, 9 }
    local first, other = m.second { 1, 2 }, m.second { 3, 4 }
    common.collect()
    for i = 1, 3 do assert.same({ i, 2 * i }, albedo.totable(seen[i])) end
    assert.same({ 2, 4 }, { first[1], other[1] })
  end)

  it("shows no number of an earlier, longer table", function()
    local seen
    m.total(list_of(8))
    m.bare_listener = function(first) seen = first end
    m.total { 5, 6 }
    assert.same({ 5, 6 }, albedo.totable(seen))
  end)
end)

describe("a call with one out number", function()
  it("starts it at zero, and gives it after any result", function()
    for _ = 1, 2 do
      assert.same({ 0.5, 2 }, { m.fraction(2.5) })
      assert.same({ 0.5, 0 }, { m.fraction(0.5) })
      assert.same({ 3 }, { m.length_of "abc" })
      assert.equal(1.5, m.precise(1))
      raises("expected 1 argument, got 2", m.fraction, 1, 2)
      raises("expected number", m.fraction)
      raises("expected number", m.fraction, "1")
      raises("zero byte", m.length_of, "a\0b")
    end
  end)
end)

describe("a call that destroys an object", function()
  after_each(function()
    forget_callbacks()
    common.collect()
    assert.equal(0, m.crates)
  end)

  it("ends it, and takes nil if it may", function()
    local crate = m.crate_new(4)
    assert.same({ 4, -1, -1 }, { m.crate_free(crate), m.crate_free(nil), (m.crate_free()) })
    raises("destroyed", m.crate_weigh, crate)
    raises("destroyed", m.crate_free, crate)
    raises("that Lua owns", m.crate_free, m.Crate())
    raises("part of another object", m.crate_free, m.yard.all[1])
  end)

  it("owns a result at the same address", function()
    local old = m.crate_new(1)
    local new = m.crate_grow(2, old)
    raises("destroyed", m.crate_weigh, old)
    assert.equal(3, new.weight)
  end)

  it("refuses one that a call in progress uses", function()
    for _, call in ipairs { m.crate_weigh, m.crate_free } do
      local crate = m.crate_new(4)
      once_meanwhile(function() coroutine.wrap(m.crate_free)(crate) end)
      raises("a C call in progress is using", call, crate)
    end
  end)

  it("ends it though a callback fails or unwinds", function()
    for _, name in ipairs { "meanwhile", "fatal" } do
      local crate = m.crate_new(4)
      m[name] = function() error "failed" end
      raises("failed", m.crate_free, crate)
      m[name] = nil
      raises("destroyed", m.crate_weigh, crate)
    end
  end)
end)

describe("a callback with an object", function()
  it("gets the same arguments whether or not the object is kept", function()
    local owned <close> = m.crate_new(1)
    for _, crate in ipairs { m.loose_crate(), owned, m.Crate(), false } do
      for _ = 1, 2 do
        local got
        assert.equal(5, m.visit(crate or nil, function(...)
          got = table.pack(...)
          return 5.0
        end))
        assert.same({ 3, 1, 2.5 }, { got.n, got[1], got[3] })
        assert.is_true(rawequal(crate or nil, got[2]))
        raises("expected integer", m.visit, crate or nil, function() end)
        raises("stack traceback", m.visit, crate or nil, function() error "failed" end)
      end
    end
  end)

  it("cannot write through a const pointer", function()
    local crate = m.loose_crate()
    for _ = 1, 2 do
      raises("read-only", m.visit_const, crate, function(given) given.weight = 0 end)
    end
  end)

  it("cannot keep one of C's locals", function()
    for _ = 1, 2 do
      local kept
      m.visit_local(function(crate) kept = crate end)
      raises("destroyed", m.crate_weigh, kept)
    end
  end)

  it("ties a kept element to the container that the call was given", function()
    local crate = m.first_crate()
    m.visit_first(m.yard, function() end)
    m.move_crates()
    raises("Crate", m.crate_weigh, crate)
  end)
end)
