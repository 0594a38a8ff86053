local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

local function built(header, more, flags)
  local game = project.new(header, more)
  game.flags = flags
  local result = game:build(nil, { CC = "gcc" })
  assert.equal(0, result.status, result.stderr)
  return game
end

local function refusal(text)
  local result = project.new("", { ["bad.h"] = text }):albedo { "gen", "bad", "bad.h" }
  assert.equal(1, result.status)
  return result.stderr
end

describe("a library's header", function()
  it("may give a function or a global a second name with a macro", function()
    local game = built [[
      static inline void real_split(int n, int *half ALB(out)) { *half = n / 2; }
      int real_score = 3;
      _Complex double real_say(void);
      #define PASTE(name) real_##name
      #define split PASTE(split)
      #define divide split
      #define score (real_score)
      #define say real_say
    ]]
    assert.equal("4\t5\t9\n",
      game:run "m.score = 9; print(m.split(8), m.divide(10), m.real_score)")
    assert.same({ PASTE = "it takes arguments",
      real_say = "result: _Complex double is not supported",
      say = "it stands for real_say" }, game:reasons "skipped")
  end)

  it("may define a function in the old style", function()
    local game = built "static double sum(a, b, c) int a; float b; char c; { return a + b + c; }"
    assert.equal("6.5\n", game:run "print(m.sum(1, 2.5, 3))")
  end)

  it("may show clang what it hides from the compiler", function()
    local game = built [[
      #ifdef __clang__
      int extra(void);
      typedef struct { int n; } Extra;
      #endif
      typedef struct Both {
        int shared;
      #ifdef __clang__
        int spare;
      #endif
      } Both;
      static inline const char *word(void) { return "extra"; }
    ]]
    assert.equal("extra\t1\n", game:run "print(m.word(), m.Both { shared = 1 }.shared)")
    local reasons = game:reasons "skipped"
    assert.equal("the headers hide extra from the C compiler", reasons.extra)
    assert.is_truthy(reasons.Extra and reasons["Both.spare"])
    assert.equal(0, game:albedo({ "gen", "game", "game.h" }, { CC = "no-such-compiler" }).status)
    assert.same({}, game:reasons "skipped")
  end)

  it("may use one name for a struct and a function, and Lua's keywords", function()
    local game = built [[
      struct range { int in, end; };
      enum { nil = 4 };
      static inline int range(struct range *until) { return until->end - until->in; }
      static inline int repeat(int then) { return 2 * then; }
    ]]
    assert.equal("5\t8\n", game:run [[
      local range = require "albedo".type "game.range"
      print(m.range(range { ["in"] = 2, ["end"] = 7 }), m["repeat"](m["nil"]))]])
    assert.is_function(assert(load(game:read "game.d.lua")))
  end)

  it("may have a BOM, CRLF, Latin-1, a C++ guard and an accent in its path", function()
    local header = "\xEF\xBB\xBF" .. ([[
      #ifdef __cplusplus
      extern "C" {
      #endif
      /* caf@ "%s" \n ??/ ]=] */
      typedef struct Cup { int size; } Cup;
      #define LARGE \
        (2 * SMALL)
      #define QUOTE "*/ \" %n"
      #ifdef __cplusplus
      }
      #endif
    ]]):gsub("@", "\xE9"):gsub("\n", "\r\n")
    local game = built("#include <cup.h>", { ["mes thés/cup.h"] = header },
      { "-I", "mes thés", "-DSMALL=4", "-Wno-trigraphs" })
    assert.equal('8\t*/ " %n\tcafé "%s" \\n ??/ ]=]\n',
      game:run 'print(m.LARGE, m.QUOTE, require "albedo".type(m.Cup).doc)')
    expect.contains("café", game:read "game.d.lua")
  end)

  it("may end its lines with CR alone", function()
    local game = built "struct Cup {\r  int size; // in ml\r  int heat;\r};"
    assert.equal("in ml\n", game:run 'print(require "albedo".fields(m.Cup)[1].doc)')
  end)

  it("is refused by name if it is UTF-16", function()
    local wide = ("int f(void);\n"):gsub(".", "%0\0")
    expect.contains("UTF-16", refusal("\xFF\xFE" .. wide))
    expect.contains("bad.h has zero bytes, as UTF-16 does", refusal(wide))
  end)

  it("is refused by name if it is C++, and only then", function()
    expect.contains("bad.h:2: error: this looks like C++", refusal "\nclass A { public: int n; };")
    expect.contains("looks like C++", refusal 'extern "C" { int f(void); }')
    expect.contains("looks like C++", refusal "#include <vector>\nstd::vector<int> all();")
    assert.is_nil(refusal("int f(Nope n);"):find("C++", 1, true))
    assert.is_nil(refusal('#include "absent.h"'):find("C++", 1, true))
  end)
end)
