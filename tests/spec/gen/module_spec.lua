local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

local function built(header, more, args)
  local game = project.new(header, more)
  game:dump(args)
  return game
end

describe("a built module", function()
  it("has the macros and enumerators that are constants", function()
    local game = built [[
      #include <stdint.h>
      typedef struct V { float x, y; } V;
      enum { LOOSE = -2 };
      enum Wide { HIGH = 0x7FFFFFFF };
      static const V UNIT = {1, 0};
      #define OPEN {
      #define USES_OPEN OPEN 1
      #define PAIR 1, 2
      #define COUNT (3 * 4)
      #define ALL UINT64_MAX
      #define HALF 0.5f
      #define EXACT 0.25L
      #define LETTER 'a'
      #define TEXT "a\0" "b"
      #define WIDE L"a"
      #define UP ((V){0, 1})
      #define NOWHERE ((V *)0)
      #define TWICE(x) (2 * (x))
      #define SIX TWICE(3)
      #define TYPE unsigned
      #define CALL rand()
      #define GONE 1
      #undef GONE
      #define LOOSE LOOSE
      #ifdef __clang__
      #define ONLY_CLANG "clang"
      #endif
    ]]
    assert.equal("12\t-1\t0.5\t0.25\t97\t6\t-2\t2147483647\t1.0\t1.0\tnil\ta\n", game:run [[
      print(m.COUNT, m.ALL, m.HALF, m.EXACT, m.LETTER, m.SIX, m.LOOSE, m.HIGH, m.UNIT.x, m.UP.y,
        m.NOWHERE, m.TEXT:sub(1, 1))]])
    local not_constant = "it is not a constant"
    assert.same({ OPEN = not_constant, USES_OPEN = not_constant, PAIR = not_constant,
      TYPE = not_constant, CALL = not_constant, WIDE = "it is a wide string",
      TWICE = "it takes arguments", GONE = "the headers undefine it" }, game:reasons "skipped")
  end)

  it("is not misled by macros that shadow other names", function()
    local game = built [[
      typedef struct Box { int width; int depth; } Box;
      static inline int area(Box box) { return box.width * box.depth; }
      #define width 640
      #define DOUBLE_WIDTH (2 * width)
      #define name "box"
      #define real double
      #define count 3
      #define area(box) 0
    ]]
    assert.equal("640\t1280\tbox\t3\t6\n", game:run [[
      print(m.width, m.DOUBLE_WIDTH, m.name, m.count, m.area(m.Box{ width = 2, depth = 3 }))]])
  end)

  it("has every kind of function and global", function()
    local game = built([[
      static inline int twice(int x) { return 2 * x; }
      inline int thrice(int x) { return 3 * x; }
      int nice(int x);
      extern int score;
      extern const char motto[];
    ]], { ["game.c"] = [[
      int nice(int x) { return x + 1; }
      int score = 7;
      const char motto[] = "go";
    ]] .. "\n" }, { "game.h", "game.c" })
    assert.equal("2\t3\t2\t7\tgo\n",
      game:run "print(m.twice(1), m.thrice(1), m.nice(1), m.score, m.motto)")
  end)

  it("loads with symbols missing, and keeps a static library's", function()
    local game = project.new([[
      int present(void);
      int absent(void);
      extern int absent_global;
      static inline int through(void) { return absent(); }
    ]], { ["part.c"] = "int present(void) { return 5; }\n" })
    shell.check({ "cc", "-fPIC", "-c", "part.c" }, { cwd = game.folder })
    shell.check({ "ar", "rc", "libpart.a", "part.o" }, { cwd = game.folder })
    game.flags = { "-L.", "-lpart" }
    expect.contains("supplies absent, through, absent_global", game:build().stderr)
    assert.equal("5\tfalse\tfalse\tfalse\n", game:run [[
      print(m.present(), (pcall(m.absent)), (pcall(m.through)),
        (pcall(function() return m.absent_global end)))]])
  end)

  it("finds Albedo by itself in stock Lua", function()
    local game = built "static inline int one(void) { return 1; }"
    local result = build.stock_lua({ "-e", [[
      package.cpath = "./?.so"
      print(require "game".one(), type(require "albedo"))]] }, { cwd = game.folder })
    assert.same({ "", "1\ttable\n" }, { result.stderr, result.stdout })
  end)
end)
