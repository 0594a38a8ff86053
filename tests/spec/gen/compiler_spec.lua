-- The module agrees with the user's compiler, whatever the parser makes of the headers.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

local function built(header, compiler, flags, more)
  local game = project.new(header, more)
  game.strict, game.flags = {}, flags
  game.result = game:build(nil, { CC = compiler })
  assert(game.result.status == 0, game.result.stderr)
  return game
end

local function compile(game, compiler, ...)
  return shell.run({ compiler, "-fsyntax-only", "-I" .. files.root .. "/include", "game_reflect.c",
    ... }, { cwd = game.folder })
end

describe("where gcc and the parser see different types,", function()
  local game
  setup(function()
    game = built([[
      #if __GNUC__ >= 5
      #define EITHER(gcc, parser) gcc
      #else
      #define EITHER(gcc, parser) parser
      #endif
      typedef EITHER(float, int) cell;
      typedef cell tile;
      typedef EITHER(float, enum { OFF }) Mode;
      typedef EITHER(long long, long) alike;
      typedef EITHER(float, int) (*Getter)(void);
      typedef struct P {
        tile x[2];
        EITHER(unsigned char, signed char) level;
        EITHER(unsigned long long wide : 40, unsigned wide : 20);
        EITHER(float *, int *) list;
        Getter get;
      } P;
      static const EITHER(double, long) scale = 2.5;
      static inline P one(cell c) { return (P){{c, c}, 200, 1ULL << 39, 0, 0}; }
      static inline alike same(alike n) { return n; }
      static inline EITHER(float, int) other(void) { return 1; }
      static inline int ask(Getter get) { return get(); }
      #define RATE EITHER(1.5, 1)
      static inline int draw_new(void) { return 2; }
      static inline int draw_old(void) { return 1; }
      #define draw EITHER(draw_new, draw_old)
      #define paint EITHER(7, draw_old)
      #if __GNUC__ >= 5
      #define CORNER {1, 2}
      #else
      #define CORNER {3, 4}
      #endif
      #define BOX {CORNER, 5}
      #define PAIR(a) {a, EITHER(8, 9)}
      #define PAIRS {PAIR(1), PAIR((2))}
    ]], "gcc")
  end)

  it("a number takes the compiler's", function()
    assert.equal("0.5\t200\t549755813888\t2.5\t1.5\t7\n", game:run [[
      local p = m.one(0.5)
      print(p.x[2], p.level, p.wide, m.scale, m.RATE, m.same(7))]])
  end)

  it("anything else is skipped", function()
    local reasons = game:reasons "skipped"
    assert.equal("the C compiler and the parser give other different types", reasons.other)
    for _, name in ipairs { "P.list", "P.get", "Getter", "ask", "Mode" } do
      expect.contains("different types", reasons[name])
    end
  end)

  it("a macro means what the compiler takes it for, or is skipped", function()
    assert.equal("2\t2\t8\n", game:run "print(m.draw(), m.PAIRS[2][1], m.PAIRS[2][2])")
    local reasons = game:reasons "skipped"
    for _, name in ipairs { "paint", "CORNER", "BOX" } do
      assert.equal("the C compiler and the parser expand it differently", reasons[name])
    end
  end)

  it("another compiler refuses the generated file, with the name", function()
    assert.equal(0, compile(game, "gcc").status)
    local errors = compile(game, "clang").stderr
    for _, name in ipairs { "cell", "P.level", "scale", "RATE" } do
      expect.contains(name .. " has another type than albedo gen saw", errors)
    end
  end)
end)

describe("the parser", function()
  it("gets the optimisation, macros and forced headers that the compiler gets", function()
    local header = [[
      #if defined __OPTIMIZE__ && defined __PIC__ && defined FROM_CC && defined FROM_FILE \
        && (defined __SSP_STRONG__ || defined __clang__) && __GCC_HAVE_SYNC_COMPARE_AND_SWAP_4
      static inline forced half(forced v) { return v / 2; }
      #endif
    ]]
    for _, compiler in ipairs { "gcc", "clang" } do
      local game = project.new(header, { ["first.h"] = "typedef float forced;\n",
        ["flags"] = "-DFROM_FILE -fstack-protector-strong\r\n" })
      shell.check({ compiler, "-std=c11", "-O2", "-fPIC", "-fstack-protector-strong", "-xc-header",
        "first.h", "-o", compiler == "gcc" and "first.h.gch" or "first.h.pch" },
        { cwd = game.folder })
      game.flags = { compiler == "gcc" and "-include" or "-include-pch",
        compiler == "gcc" and "first.h" or "first.h.pch", "@flags" }
      local result = game:build({ "game.h", "--depfile", "d" }, { CC = compiler .. " -DFROM_CC" })
      assert.same({ 0, "" }, { result.status, result.stderr })
      assert.equal("1.5\n", game:run "print(m.half(3))")
      expect.contains("first.h", game:read "d")
    end
  end)

  it("gets the compiler's target", function()
    local game = project.new "#ifdef __aarch64__\nenum { WIDTH = sizeof(__uint128_t) };\n#endif"
    local result = game:albedo({ "gen", "game", "game.h" },
      { CC = "clang -target aarch64-none-elf" })
    assert.same({ 0, "" }, { result.status, result.stderr })
    expect.contains("WIDTH", game:read "game.d.lua")
  end)

  it("goes on past what only gcc accepts", function()
    local game = built([[
      #include <quadmath.h>
      ]] .. "[[nodiscard]]" .. [[ static inline int marked(void) { return 1; }
      static inline void drop(void *p) { (void)p; }
      static inline int nested(int n) { int twice(int k) { return 2 * k; } return twice(n); }
      __attribute__((malloc(drop, 1))) void *make(void);
      _Decimal64 money(void);
      typedef struct Mixed { int before; _Decimal64 odd; int after; } Mixed;
      static inline int after(Mixed m) { return m.after; }
    ]], "gcc", { "-flto=4", "-ftrivial-auto-var-init=zero", "-mtune=intel" })
    expect.contains("game.h:6: warning: the parser cannot read this", game.result.stderr)
    assert.equal("1\t4\t5\n", game:run "print(m.marked(), m.nested(2), m.after { after = 5 })")
    local reasons = game:reasons "skipped"
    assert.truthy(reasons.money and reasons["Mixed.odd"] and not reasons.make)
  end)

  it("still stops at a misplaced annotation, which the compiler does not see", function()
    local result = project.new "struct A { int a[2 ALB(readonly)]; };":gen()
    assert.equal(1, result.status)
    expect.contains("game.h:1: error:", result.stderr)
  end)
end)

describe("a module", function()
  it("skips what clang cannot take the address of", function()
    local game = built([[
      __attribute__((overloadable)) static inline int half(int n) { return n / 2; }
      __attribute__((overloadable)) static inline float half(float n) { return n / 2; }
      static inline int small(int n) __attribute__((enable_if(n < 9, "small"))) { return n; }
      static inline int plain(void) { return 1; }
    ]], "clang")
    assert.equal("1\n", game:run "print(m.plain())")
    expect.contains("the C compiler refuses half", game:reasons "skipped".half)
    expect.contains("the C compiler refuses small", game:reasons "skipped".small)
  end)

  it("does without inline functions that cannot become code", function()
    for _, compiler in ipairs { "gcc", "clang" } do
      local game = built([[
        static inline int one(void) { return 1; }
        static inline void foreign(void) { __asm__("no_such_instruction"); }
        static inline int two(void) { return 2; }
        static inline void caller(void) { foreign(); }
        extern inline __attribute__((gnu_inline)) int bodiless(void) { return 3; }
        int renamed(void) __asm__("other_name");
        extern int moved __asm__("other_place");
      ]], compiler)
      expect.contains("cannot make code for foreign, caller;", game.result.stderr)
      expect.contains("supplies bodiless, renamed, moved;", game.result.stderr)
      assert.equal("3\tfalse\tfalse\tfalse\n", game:run [[
        print(m.one() + m.two(), (pcall(m.caller)), (pcall(m.bodiless)), (pcall(m.renamed)))]])
    end
  end)

  it("skips structs in another byte order", function()
    local game = built([[
      typedef struct __attribute__((scalar_storage_order("big-endian"))) Peer { short port; } Peer;
      typedef struct Host { Peer peer; int id; } Host;
      static inline int id_of(Host host) { return host.id; }
      typedef Host __attribute__((scalar_storage_order("big-endian"))) Wire;
      typedef Wire Again;
      typedef struct Tag { int n; } Tag __attribute__((scalar_storage_order("big-endian")));
      typedef struct Frame { Again head; int id; } Frame;
      static inline int wire_id(Wire wire) { return wire.id; }
      static inline int tag_n(Tag tag) { return tag.n; }
      static inline int through(const Wire *wire) { return wire->id; }
      #pragma scalar_storage_order big-endian
      typedef struct Bits { unsigned low : 3, high : 9; } Bits;
    ]], "gcc")
    assert.equal("3\n", game:run "print(m.id_of { id = 3 })")
    local reasons = game:reasons "skipped"
    assert.equal("Peer has a reversed byte order", reasons.Peer)
    assert.truthy(reasons.Bits and reasons["Host.peer"])
    for _, name in ipairs { "Wire", "Again", "Tag", "Frame.head", "wire_id", "tag_n" } do
      expect.contains("reversed byte order", reasons[name])
    end
    assert.equal("false\n", game:run "print((pcall(m.through, m.Host { id = 3 })))")
  end)

  it("skips a long double in another format than the library's", function()
    local game = built([[
      typedef long double wide;
      typedef struct Sum { wide total; int count; } Sum;
      static inline long double half(long double v) { return v / 2; }
      #define THIRD (1.0L / 3)
    ]], "gcc", { "-mlong-double-64" })
    assert.equal("2\n", game:run "print(m.Sum { count = 2 }.count)")
    local reasons = game:reasons "skipped"
    for _, name in ipairs { "Sum.total", "half", "THIRD" } do
      expect.contains("long double is not supported with -mlong-double-64", reasons[name])
    end
  end)

  it("keeps qualifiers and attributes from looking like differences", function()
    local game = project.new [[
      typedef volatile struct Port { int n; } Port;
      typedef void (*Die)(void) __attribute__((noreturn));
      typedef const struct { int n; } Fixed;
      typedef struct All {
        volatile int *volatile p, list[2];
        char *__restrict *q;
        Die die;
        const struct { int n; } inner;
        int (*rows)[];
      } All;
      _Noreturn void quit(struct Port *plain, Port *port, const volatile char name[], Fixed *f);
      int pure(Die die) __attribute__((const));
    ]]
    game:dump()
    assert.same({}, game:reasons "skipped")
  end)

  it("survives a #pragma pack that is left in force", function()
    for _, compiler in ipairs { "gcc", "clang" } do
      local game = built("#pragma pack(push, 1)\ntypedef struct H { char k; int w; } H;", compiler)
      assert.equal("5\t2\n", game:run "print(m.H.size, m.H(1, 2).w)")
    end
  end)

  it("may have the standard headers' names for its own", function()
    local game = project.new [[
      typedef unsigned long long uint64_t;
      typedef short size_t, int32_t;
      typedef struct Tick { uint64_t count; size_t n ALB(range(0, 9)); } Tick;
      enum { INT8_MAX = 5, true };
      #define bool int
      #define SIZE_MAX 3
      static inline int32_t low(bool n) { return (int32_t)n; }
      char *text(void) ALB(owned(free));
    ]]
    game:dump()
    assert.equal("5\t-1\t5\t6\t3\n",
      game:run 'print(m.Tick(5).count, m.low(65535), m.INT8_MAX, m["true"], m.SIZE_MAX)')
  end)

  it("has the sign of char that it was compiled with", function()
    local header = [[
      typedef struct Cell { char c, name[4]; } Cell;
      static inline char same(char c) { return c; }
      static inline void fill(Cell *cell, char *c ALB(out)) { *c = cell->c = (char)200; }
      static inline const char *text(const char *s) { return s; }
    ]]
    local script = [[
      local cell = m.Cell { name = "ab" }
      local c = m.fill(cell)
      print(m.same(c), cell.c, m.text(cell.name), (pcall(m.same, c > 0 and -1 or 200)))]]
    assert.equal("200\t200\tab\tfalse\n", built(header, "cc", { "-funsigned-char" }):run(script))
    assert.equal("-56\t-56\tab\tfalse\n", built(header, "cc", { "-fsigned-char" }):run(script))
  end)

  it("sees a name as C does once a macro replaces it", function()
    local game = project.new([[
      enum Slot { HEAD, HAND, LAST, SAME = 7 };
      enum { LIMIT = 1, FAR };
      static const int level = 1;
      static inline int open_v1(void) { return 1; }
      static inline int open_v2(void) { return 2; }
      static inline int kept(void) { return 3; }
      static inline int slot(enum Slot s ALB(range(0, 9))) { return s; }
      extern int status;
      #define LAST (LAST - 1)
      #define SAME 7
      #define LIMIT 2.5
      #define level 4
      #define open_v1 open_v2
      #define kept (kept)
      #define status (open_v2() + 1)
      #include <far.h>
    ]], { ["../far/far.h"] = "#define FAR 9\n" })
    game.flags = { "-I../far" }
    game:dump()
    assert.equal("1\t7\t2.5\t4\t2\t3\t9\n",
      game:run 'print(m.LAST, m.slot "SAME", m.LIMIT, m.level, m.open_v1(), m.kept(), m.FAR)')
    assert.is_nil(game:read "game.d.lua":find "status")
  end)

  it("calls its own library where the C library has the same name", function()
    local game = project.new([[
      int step(int tick), run(void), via_source(void);
      long random(void);
      extern int daylight;
      static inline int twice(int tick) { return step(step(tick)); }
    ]], {
      ["sim.c"] = [[
        int daylight = 9;
        int step(int tick) { return tick + 1; }
        long random(void) { return 4; }
        int y1(void) { return 20; }
        int run(void) { return step(y1()) + daylight; }
      ]],
      ["game.c"] = '#include "game.h"\nint via_source(void) { return (int)random(); }\n',
    })
    shell.check({ "cc", "-w", "-fno-builtin", "-shared", "-fPIC", "sim.c", "-o", "libsim.so" },
      { cwd = game.folder })
    game.flags = { "-L.", "-lsim", "-Wl,-rpath," .. game.folder }
    assert.equal(0, game:build { "game.h", "game.c" }.status)
    local script = "print(m.step(1), m.twice(1), m.random(), m.via_source(), m.run(), m.daylight)"
    assert.equal("2\t3\t4\t4\t30\t9\n", game:run(script))
    assert.equal("2\t3\t4\t4\t30\t9\n",
      build.stock_lua({ "main.lua" }, { cwd = game.folder }).stdout)
  end)

  it("has what the C library's headers keep in bits/", function()
    local game = project.new ""
    local result = game:albedo { "build", "game", "fcntl.h", "sys/stat.h", "math.h", "--", "-O0" }
    assert.equal(0, result.status, result.stderr)
    assert.equal("0\ttrue\t5.0\n", game:run [[
      local info = require "albedo".new "game.stat"
      print(m.stat("/", info), info.st_mode & m.S_IFDIR ~= 0, m.hypot(3, 4))]])
  end)

  it("that binds nothing draws a warning", function()
    expect.contains("warning: nothing is bound", project.new "":gen().stderr)
    local stderr = project.new "#include <string.h>\n#define ONE 1":gen().stderr
    expect.contains("warning: no function is bound", stderr)
    expect.contains("string.h", stderr)
    assert.equal("", project.new "#define ONE 1":gen().stderr)
  end)
end)
