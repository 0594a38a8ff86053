-- Calls, operators, constructors and callbacks take their usual values by a quick way. These go
-- back and forth between such values and others, at the limits of each kind.
local albedo = require "albedo"
local common = require "tests.spec.bind.common"
local raises = require("tests.spec.support.expect").raises

local m = require("tests.spec.support.modules").from_text([[
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef struct Vec { float x, y; } Vec;
typedef enum ALB(flags) Sides { LEFT = 1, RIGHT = 4 } Sides;
typedef enum Mode { SLOW = 1, FAST = 3 } Mode;

static inline int8_t tiny(int8_t n) { return n; }
static inline uint32_t wide(uint32_t n) { return n; }
static inline uint64_t widest(uint64_t n) { return n; }
static inline int percent(int n ALB(range(0, 100))) { return n; }
static inline int sides(Sides given) { return given; }
static inline float grow(float *size ALB(inout, range(0, 9))) { return (*size)++; }
static inline int few(const int *values ALB(len(count)), uint8_t count) {
  return count ? values[count - 1] : -1;
}
static inline void split(const Vec *v, Vec *left ALB(out), int *whole ALB(out),
                         Vec *right ALB(out)) {
  left->x = v->x, right->y = v->y, *whole = 7;
}

extern const Vec *remembered;
static inline void remember(int unused, const Vec *v) { (void)unused, remembered = v; }
static inline Vec *recall(void) { return (Vec *)remembered; }

static inline int by_vec(Vec a, Vec b) ALB(operator("*"));
static inline int by_float(Vec a, float b) ALB(operator("*"));
static inline int by_int(Vec a, int b) ALB(operator("*"));
static inline int by_vec(Vec a, Vec b) { return (void)a, (void)b, 1; }
static inline int by_float(Vec a, float b) { return (void)a, (void)b, 2; }
static inline int by_int(Vec a, int b) { return (void)a, (void)b, 3; }

typedef struct Gun { int ammo; } Gun;
extern int guns, last_charge;
static inline void gun_free(Gun *gun) { guns--, free(gun); }
static inline Gun *gun_new(int ammo, void (*meanwhile)(void) ALB(nullable)) ALB(owned(gun_free));
static inline Gun *gun_new(int ammo, void (*meanwhile)(void)) {
  if (meanwhile) meanwhile();
  Gun *gun = ammo < 0 ? NULL : malloc(sizeof *gun);
  if (gun) guns++, gun->ammo = ammo;
  return gun;
}
static inline Gun *gun_spare(int ammo) ALB(owned(gun_free));
static inline Gun *gun_spare(int ammo) { return gun_new(ammo, NULL); }
static inline bool gun_is_loaded(const Gun *gun) { return gun->ammo > 0; }
static inline int gun_fire(Gun *gun ALB(requires(gun_is_loaded))) { return --gun->ammo; }

typedef struct Cell { int charge ALB(range(0, 9)); uint8_t size; } Cell;
static inline void cell_clear(Cell *cell) ALB(finalize);
static inline void cell_clear(Cell *cell) { last_charge = cell->charge + cell->size; }

typedef struct Mixed { bool on; int bits : 3; Mode mode; uint8_t size; } Mixed;

static inline int ask_tiny(int8_t (*ask)(float), float given) { return ask(given); }
static inline int ask_mode(Mode (*ask)(void)) { return ask(); }
]], "const Vec *remembered;\nint guns, last_charge;\n")

describe("a call, made again and again,", function()
  it("keeps to each integer's limits", function()
    for _ = 1, 2 do
      assert.same({ -128, 127, 3 }, { m.tiny(-128), m.tiny(127), m.tiny(3.0) })
      assert.same({ 0xFFFFFFFF, -1, 100 }, { m.wide(0xFFFFFFFF), m.widest(-1), m.percent(100) })
      raises("out of range", m.tiny, 128)
      raises("out of range", m.wide, -1)
      raises("out of range", m.percent, 101)
      raises("expected integer", m.tiny, "1")
    end
  end)

  it("checks flags, and the range of an inout number", function()
    assert.equal(5, m.sides(5))
    raises("has bits that are not in", m.sides, 2)
    assert.same({ 9, 10 }, { m.grow(9) })
    raises("out of range", m.grow, 9.5)
  end)

  it("counts an array only if its length fits", function()
    local values = albedo.array("int", 255)
    values[255] = 4
    assert.same({ 4, -1 }, { m.few(values), m.few(albedo.array("int", 0)) })
    raises("256 elements are out of range", m.few, albedo.array("int", 256))
    raises("expected", m.few, albedo.array("float", 1))
    raises("out of range", m.few, { 1, 1 << 40 })
  end)

  it("gives new, zeroed outputs in their order", function()
    for i = 1, 2 do
      local left, whole, right = m.split(m.Vec(i, 5))
      assert.same({ i, 0, 7, 0, 5 }, { left.x, left.y, whole, right.x, right.y })
    end
  end)

  it("finds each new value that C hands back, for as long as it lives", function()
    local kept = {}
    for i = 1, 100 do
      local v = m.Vec(i, 0)
      m.remember(0, v)
      if i % 7 == 0 then common.collect() end
      assert.is_true(rawequal(v, m.recall()))
      if i % 10 == 0 then kept[#kept + 1] = v end
    end
    common.collect()
    for _, v in ipairs(kept) do
      m.remember(0, v)
      assert.is_true(rawequal(v, m.recall()))
    end
    local is_alive = common.watch(table.remove(kept, 1))
    assert.is_false(is_alive())
  end)

  it("finds values that all live on, and lets each go in its turn", function()
    local kept, weak = {}, setmetatable({}, { __mode = "k" })
    for i = 1, 50 do
      kept[i] = m.Vec(i, 0)
      weak[kept[i]] = true
      m.remember(0, kept[i])
    end
    while #kept > 0 do
      table.remove(kept, 97 % #kept + 1)
      for _ = 1, 3 do collectgarbage() end
      local count = 0
      for _ in pairs(weak) do count = count + 1 end
      assert.equal(#kept, count)
      for _, v in ipairs(kept) do
        m.remember(0, v)
        assert.is_true(rawequal(v, m.recall()))
      end
    end
  end)

  it("asks what it requires each time", function()
    local gun <close> = m.gun_spare(2)
    assert.same({ 1, 0 }, { gun:fire(), gun:fire() })
    raises("gun_is_loaded", m.gun_fire, gun)
    assert.equal(0, gun.ammo)
  end)

  it("owns each result but NULL, and frees it once", function()
    assert.is_nil(m.gun_spare(-1))
    for i = 1, 10 do
      local gun = m.gun_spare(i)
      if i % 2 == 0 then
        m.gun_free(gun)
        raises("destroyed", m.gun_free, gun)
      end
    end
    raises("meanwhile", m.gun_new, 1, function() error "meanwhile" end)
    common.collect()
    assert.equal(0, m.guns)
  end)
end)

describe("an operator", function()
  it("chooses again for each kind of operand", function()
    local v = m.Vec(1, 2)
    for _ = 1, 3 do
      assert.same({ 1, 2, 3, 2, 3, 1 }, { v * v, v * 0.5, v * 2, 0.5 * v, 2 * v, v * { 1, 2 } })
      raises("no operator", function() return v * true end)
    end
  end)
end)

describe("a constructor of numbers", function()
  it("never lets a hook see a refused one", function()
    for _, arguments in ipairs { { 10 }, { 0, 256 }, { { 10 } }, { { charge = 10 } } } do
      raises("out of range", m.Cell, table.unpack(arguments))
      m.last_charge = -1
      common.collect()
      assert.is_true(m.last_charge <= 0)
    end
  end)

  it("checks each, and zeroes the rest, whatever methods come and go", function()
    for round = 1, 3 do
      m.Mixed["method" .. round] = print
      local made = albedo.totable(m.Mixed(true, -4, 3))
      assert.same({ on = true, bits = -4, mode = 3, size = 0 }, made)
      assert.equal(1, m.Mixed(false, 3, "SLOW", 255).mode)
      raises("out of range", m.Mixed, true, 4)
      raises("is not a Mode", m.Mixed, true, 0, 2)
      raises("out of range", m.Mixed, true, 0, 1, 256)
      raises("at most 4 values", m.Mixed, true, 0, 1, 0, 0)
    end
  end)

  it("refuses a table with a hole, a spare key or one field twice", function()
    assert.equal(2, m.Vec { x = 1, y = 2 }.y)
    -- The length of a list with a hole depends on the version of Lua.
    raises(#{ nil, 2 } == 2 and "expected number" or "no field [2]", m.Vec, { nil, 2 })
    raises("'z'", m.Vec, { 1, 2, z = 3 })
    raises("given twice", m.Vec, { 1, x = 2 })
  end)
end)

describe("a callback of numbers", function()
  it("has its result converted or refused", function()
    assert.equal(-5, m.ask_tiny(function(x) return -2 * x end, 2.5))
    assert.equal(3, m.ask_mode(function() return "FAST" end))
    raises("out of range", m.ask_tiny, function() return 128 end, 0)
    raises("is not a Mode", m.ask_mode, function() return 2 end)
    raises("expected integer", m.ask_tiny, function() end, 0)
  end)
end)
