local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

describe("the generator, with no annotation,", function()
  it("describes nested, unnamed and anonymous structs and unions", function()
    project.new [[
      typedef struct Outer {
        struct Inner { int a; } inner;
        struct { float x; struct { char c; } deep[2]; } at, *more;
        union { int i; struct { short low, high; }; };
        enum { OFF, ON } power;
      } Outer;
      typedef struct { int id; } *Handle;
      extern struct { int volume; } settings;
    ]]:expect [[
      Inner.a: int @0
      Outer.at: Outer.at @4
      Outer.more: Outer.at * @16
      Outer.at.deep: Outer.at.deep[2] @4
      Outer.at.deep.c: char @0
      Outer.i: int @24
      Outer.high: short @26
      Outer.power.ON = 1
      Handle.type.id: int @0
      settings: settings.type
    ]]
  end)

  it("takes layout from the compiler", function()
    project.new [[
      #include <stdbool.h>
      #include <stdint.h>
      #include <stddef.h>
      typedef struct __attribute__((packed)) Packed { char c; int64_t n; size_t s; } Packed;
      typedef struct Wide { _Alignas(64) float v[2][3][4]; } Wide;
      typedef struct { unsigned a : 3; int : 0; int b : 5; bool c : 1; enum { P } d : 2; } Bits;
      typedef struct Tail { int count; double items[]; } Tail;
      typedef struct { const int id; const char name[4]; const char *text; volatile int v; } Fixed;
      Fixed fixed_make(void);
    ]]:expect [[
      Packed: size 17 align 1
      Packed.n: int64_t @1
      Packed.s: size_t @9
      Wide: size 128 align 64
      Wide.v: float[2][3][4] @0
      Bits.a: unsigned int @0.0:3
      Bits.b: int @4.0:5
      Bits.c: bool @4.5:1
      Bits.d: Bits.d @4.6:2
      Tail.items: double[] @8
      Fixed.id: fixed int @0
      Fixed.name: fixed const char[4] @4
      Fixed.text: const char * @8
      fixed_make() Fixed
    ]]
  end)

  it("leaves sizes and values open until the C is compiled", function()
    local game = project.new [[
      typedef struct Grid { int cells[SIDE]; } Grid;
      enum Level { TOP = SIDE * 2 };
    ]]
    assert.equal(0, game:gen("--", "-DSIDE=3").status)
    local three = game:read "game_reflect.c"
    assert.equal(0, game:gen("--", "-DSIDE=7").status)
    assert.equal(three, game:read "game_reflect.c")
  end)

  it("names a type by its first typedef, and keeps the other names", function()
    local game = project.new [[
      typedef struct vec_s { float x; } Vec, Point;
      typedef Point Position;
      typedef struct Node *Node;
      struct Node { Node next; Position at; };
      struct Twin { int a; };
      typedef struct Other { char b; } Twin;
      struct stat_of { int n; };
      int stat_of(struct stat_of *s);
      void visit(struct Ghost *ghost);
    ]]
    game.strict = {} -- the header itself warns of struct Ghost
    game:expect [[
      Node.next: Node * @0
      Node.at: Vec @8
      struct_Twin.a: int @0
      Twin.b: char @0
      stat_of(s: stat_of *) int
      visit(ghost: Ghost *) void
    ]]
    for _, alias in ipairs { "vec_s", "Point", "Position", "Other" } do
      expect.contains(('.name = "%s", .target = '):format(alias),
        game:read "game_reflect.c")
    end
    assert.same({ Node = "another type has this name" }, game:reasons "skipped")
  end)

  it("describes parameters as C passes them", function()
    project.new [[
      typedef double Triple[4];
      typedef int Compare(const void *left, const void *right);
      typedef struct Hooks {
        Compare *compare;
        void (*(*find)(int key))(float level);
        int (*print)(const char *format, ...);
      } Hooks;
      void arrays(float v[3], const Triple t, int m[2][5], char *argv[]);
      void sort(Compare compare, int, void done(void));
      Compare by_age;
      /** The first comment. */
      int again(int count);
      int again(int);
    ]]:expect [[
      Hooks.compare: (left: const void *, right: const void *) int @0
      Hooks.find: (key: int) void (*)(float) @8
      Hooks.print: (format: const char *) int @16
      arrays(v: float * len(3), t: const double * len(4), m: int (*)[5] len(2), argv: char **) void
      by_age(left: const void *, right: const void *) int
      again(count: int) int -- The first comment.
    ]]
  end)

  it("takes from system headers only what is needed", function()
    local game = project.new [[
      #include <stdio.h>
      #include <time.h>
      #include <albedo/reflect.h>
      void log_to(FILE *file, struct tm *when, struct timespec wait, alb_registry *registry);
      extern const alb_container list_ops;
    ]]:expect [[
      FILE: size 0 align 1
      tm: size 0 align 1
      timespec.tv_nsec: long @8
    ]]
    assert.same({ total = 1, bound = 1 }, game:report().functions)
    assert.is_nil(game.dumped:find "list_ops")
    assert.is_nil(game.dumped:find "ALB_")
  end)

  it("lists what it cannot bind, with the reason", function()
    local game = project.new [[
      #include <stdarg.h>
      typedef float Four __attribute__((vector_size(16)));
      typedef struct Mixed { int fine; _Atomic int counter; double _Complex z; Four *lanes; } Mixed;
      struct Hidden;
      int say(const char *format, ...);
      int say_list(const char *format, va_list list);
      Four splat(float x);
      void grid(Four rows[2][2]);
      struct Hidden reveal(void);
      extern _Thread_local int depth;
      extern int table[];
      __attribute__((unused)) static int mine;
      int kept(Mixed *mixed) __attribute__((deprecated));
    ]]:expect [[
      Mixed.lanes: alb_unsupported * @24
      kept(mixed: Mixed *) int
    ]]
    assert.same({
      Four = "a SIMD vector is not supported",
      ["Mixed.counter"] = "an _Atomic type is not supported",
      ["Mixed.z"] = "_Complex double is not supported",
      say_list = "parameter 2: va_list is not supported",
      splat = "result: a SIMD vector is not supported",
      reveal = "result: Hidden is incomplete",
      depth = "it is thread-local",
      table = "the array's length is unknown",
      mine = "it is static, so each C file has its own copy",
    }, game:reasons "skipped")
    assert.same({ total = 6, bound = 3 }, game:report().functions)
    expect.contains("ALB_TYPE_PARTIAL", game:read "game_reflect.c")
  end)

  it("skips what passes the registry's limits", function()
    local lines = { "typedef struct { int x; } S0;", "typedef void (*F0)(void);" }
    for i = 1, 200 do
      lines[#lines + 1] = ("typedef struct { S%d x; } S%d;"):format(i - 1, i)
    end
    for i = 1, 8 do
      lines[#lines + 1] = ("typedef void (*F%d)(F%d a, F%d b);"):format(i, i - 1, i - 1)
    end
    lines[#lines + 1] = "void many(" .. ("int"):rep(65, ", ") .. ");"
    lines[#lines + 1] = "void deep(int " .. ("*"):rep(200) .. "p);"
    lines[#lines + 1] = "struct Huge { char bytes[1ULL << 32]; };"
    local game = project.new(table.concat(lines, "\n")):expect "S63.x: S62 @0"
    local reasons = game:reasons "skipped"
    assert.equal("structs and arrays nest more than 64 deep", reasons.S64)
    assert.equal("it has more than 64 parameters", reasons.many)
    assert.equal("parameter 1: types nest more than 24 deep", reasons.deep)
    expect.contains("over 2 GiB", reasons.Huge)
  end)

  it("keeps a header's own bool", function()
    project.new [[
      typedef enum { false, true } bool;
      typedef struct Flag { bool on; _Bool real_one; } Flag;
      bool flip(bool value);
    ]]:expect [[
      bool_: size 4 align 4
      Flag.on: bool_ @0
      Flag.real_one: bool @4
    ]]
  end)

  it("gives each declaration its comment", function()
    project.new(table.concat({
      "/* ---- A heading ---- */",
      "typedef struct A {",
      "  int plain; // After.",
      "  /// Before.",
      "  int marked;",
      "  int none;",
      "  int first; ///< Goes",
      "             ///< on.",
      "  int bare;",
      "} A;",
      "// Not attached.",
      "",
      "int lonely(void);",
      "int trailing(void); /* After a function. */",
      "int next(void);",
      "/**\r\n * @brief Block.\r\n */\r",
      "int block(void);",
      '// "Quoted" \\n ??= */ %s caf\xE9 caf\xC3\xA9',
      "#define LIMIT 3",
      "enum E { ONE, /**< First. */",
      "  TWO };",
    }, "\n")):expect [[
      A: size 20 align 4
      A.plain: int @0 -- After.
      A.marked: int @4 -- Before.
      A.none: int @8
      A.first: int @12 -- Goes
      on.
      A.bare: int @16
      lonely() int
      trailing() int -- After a function.
      next() int
      block() int -- Block.
      LIMIT: fixed int -- "Quoted" \n ??= */ %s café café
      E.ONE = 0 -- First.
      E.TWO = 1
    ]]
  end)
end)
