local albedo = require "albedo"
local expect = require "tests.spec.support.expect"
local load_header = require "tests.spec.calls.load"
local project = require "tests.spec.gen.project"

local HEADER = [[
  #include <stdbool.h>
  #include <stddef.h>
  typedef struct Vec { float x, y; } Vec;
  typedef enum Mode { MODE_A = 1, MODE_B } Mode;
  typedef struct Opts {
    unsigned version; Mode mode; bool on; const char *name; void *data; int (*hook)(int);
    Vec size; int list[3]; unsigned mask; union { int whole; char bytes[8]; };
  } Opts;
  typedef struct Odd { _Complex double skipped; int n; } Odd;
  typedef struct Tally { int counts[3] ALB(indexed(Mode)); Mode modes[2], last; } Tally;
  static int depth_of(const Opts *opts) { return opts->list[1]; }
  static int scale(int n, int by) { return n * by; }
  static int level = 4;
  int lib_absent(int n);

  /** Joins two bytes. */
  #define LIB_PACK(hi, lo) ((hi) << 8 | (lo))
  #define LIB_SWAP(v) do { float was = (v)->x; (v)->x = (v)->y; (v)->y = was; } while (0)
  #define LIB_HALVE(n, out) (*(out) = (n) / 2)
  #define LIB_VEC(x, y) ((Vec){x, y})
  #define LIB_LEVEL (level)
  #define LIB_ADD_LEVEL(n) ((n) + level)
  #define LIB_ABSENT(n) lib_absent(n)
  #define LIB_UNBOUND(n) (n)
  #define scale(n) scale(n, 3)

  #define VERSION 7
  #define VEC_OF(x, y) { x, (y) * 2 }
  #define VEC_INIT VEC_OF(1.5f, 1 + 1)
  #define OPTS_INIT { VERSION, MODE_B, true, "a" "b", NULL, 0, VEC_INIT, {1, sizeof(char)}, -1, 9, }
  #define OPTS_NAMED { 2, .size.x = 1, .size.y = 2, .on = 1, .data = NULL, .list = {0, 5} }
  #define OPTS_LITERAL { .size = (Vec){3, 4} }
  #define ZERO {0}
  #define TALLY_INIT { {0, 10, 20}, {0}, .last = 0 }
  #define UNBRACED { 1, MODE_A, 0, 0, 0, 0, 0, 0, 5 }
  #define NAMES { "x", "y" }
  #define HOOKED { .hook = lib_absent }
  #define VARYING { level }
  #define MIXED { .version = 1, 2 }
  #define BLOCK { level++; }
]]

local RULES = [[
  macro("LIB_PACK", "int(int hi, int lo)")
  macro("LIB_SWAP", "void(Vec *)")
  macro("LIB_HALVE", "void (int n, int *half)")
  macro("LIB_VEC", "Vec(float x, float y)")
  macro("LIB_LEVEL", "int(void)")
  macro("LIB_ADD_LEVEL", "int(int level)")
  macro("LIB_ABSENT", "int(int n)")
  macro("scale", "int(int n)")
  params("LIB_HALVE", "half", "out")
  params("LIB_PACK", "hi lo", "range(0, 255)")
  functions("LIB_SWAP", 'method("swap")')
  strip "LIB_"
]]

for _, cc in ipairs { "gcc", "clang" } do
  describe("under " .. cc .. ",", function()
    local m, game
    setup(function()
      m, game = load_header("macros_" .. cc, HEADER, { rules = RULES, cc = cc })
    end)

    it("a macro rule makes a function, which other rules can annotate", function()
      assert.equal(0x1234, m.PACK(0x12, 0x34))
      expect.raises("PACK", m.PACK, 256, 0)
      local v = m.VEC(1, 2)
      v:swap()
      assert.same({ x = 2, y = 1 }, albedo.totable(v))
      assert.same({ 4, 4, 14, 6 }, { m.HALVE(9), m.LEVEL(), m.ADD_LEVEL(10), m.scale(2) })
      expect.raises("ABSENT is declared, but missing from its library", m.ABSENT, 1)
      expect.contains("--- Joins two bytes.\n---@param hi integer\n---@param lo integer\n"
        .. "---@return integer\nM.PACK = function(hi, lo) end",
        game:read("macros_" .. cc .. ".d.lua"))
      assert.is_nil(game:reasons "skipped".LIB_PACK)
    end)

    it("a brace initializer is a new table each time", function()
      assert.same({ 1.5, 4 }, m.VEC_INIT)
      assert.same({ "x", "y" }, m.NAMES)
      m.NAMES[1] = "changed"
      assert.equal("x", m.NAMES[1])
      expect.raises("read-only", function() m.NAMES = {} end)
      expect.contains("---@type table\nM.NAMES = nil", game:read("macros_" .. cc .. ".d.lua"))
    end)

    it("a brace initializer fills a struct as C would", function()
      local opts = m.Opts(m.OPTS_INIT)
      assert.same({ 7, m.MODE_B, true, "ab", 4, 1, 0, 9, 0xFFFFFFFF }, { opts.version, opts.mode,
        opts.on, opts.name, opts.size.y, opts.list[2], opts.list[3], opts.whole, opts.mask })
      assert.same({}, { opts.data, opts.hook })
      opts = m.Opts(m.OPTS_NAMED)
      assert.same({ 2, 1, 2, true }, { opts.version, opts.size.x, opts.size.y, opts.on })
      assert.equal(5, m.depth_of(m.OPTS_NAMED))
      assert.equal(4, m.Opts(m.OPTS_LITERAL).size.y)
      assert.is_true(albedo.equal(m.Opts(), m.Opts(m.ZERO)))
      assert.equal(10, m.Tally(m.TALLY_INIT).counts.MODE_A)
      local changed = m.OPTS_INIT
      changed.version, changed.mask = 8, 0
      assert.same({ 8, 0 }, { m.Opts(changed).version, m.Opts(changed).mask })
      expect.raises("no braces around 'size'", m.Opts, m.UNBRACED)
      expect.raises("Odd has skipped fields", m.Odd, m.VEC_INIT)
      expect.raises("at most 2 values, got 10", m.Vec, m.OPTS_INIT)
    end)

    it("a skipped name says why it was skipped", function()
      for name, reason in pairs {
        UNBOUND = "it takes arguments; a macro() rule binds it", LIB_UNBOUND = "it takes arguments",
        HOOKED = "it holds an address: lib_absent", VARYING = "level is not a constant",
        MIXED = "a value with no name follows a named one", BLOCK = "it is not a constant",
        level = "it is static",
      } do
        expect.raises(("has no '%s', which was skipped: %s"):format(name, reason),
          function() return m[name] end)
      end
      expect.raises("Odd has no field 'skipped', which was skipped: _Complex double is not",
        function() return m.Odd().skipped end)
      expect.raises("did you mean 'PACK'", function() return m.PACKK end)
    end)
  end)
end

describe("a faulty macro rule", function()
  local function refusal(rules)
    local result = project.new("#define PACK(hi, lo) ((hi) << 8 | (lo))\n#define NAME(n) \"x\"",
      { ["rules.lua"] = rules }):gen("--rules", "rules.lua")
    assert.equal(1, result.status)
    return result.stderr
  end

  it("is refused at its line", function()
    local errors = refusal 'macro("PAKC", "int(int)")\nmacro("PACK", "int")\n'
    expect.contains("rules.lua:1: error: macro(\"PAKC\", \"int(int)\"): the headers have no such "
      .. "macro (did you mean 'PACK'?)", errors)
    expect.contains("rules.lua:2: error: macro(\"PACK\", \"int\"): write a signature", errors)
    expect.contains("unknown type name 'Nope'", refusal 'macro("PACK", "int(Nope a, int b)")')
    expect.contains("write macro(", refusal 'macro("PACK")')
    expect.contains("write a signature", refusal 'macro("PACK", "int(int); int f(int)")')
  end)

  it("is refused if the macro does not fit it", function()
    local errors = refusal 'macro("PACK", "int(int)")\nmacro("NAME", "int(int)")'
    assert.matches("rules.lua:1: [^\n]*the C compiler refuses the call: [^\n]*argument", errors)
    assert.matches("rules.lua:2: [^\n]*the C compiler refuses the call: [^\n]*pointer", errors)
  end)
end)
