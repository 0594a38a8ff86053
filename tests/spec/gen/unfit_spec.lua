-- Rules and initializers that do not fit what they meet.
local expect = require "tests.spec.support.expect"
local project = require "tests.spec.gen.project"

describe("a module", function()
  local game
  setup(function()
    game = project.new([[
      typedef struct Log { int level; } Log;
      static inline int log_get_say(const Log *log, ...) { return log->level; }
      static inline int log_get_depth(const Log *log, ...) { return log->level; }
      static inline int old_get_depth(const Log *log) { return log->level + 1; }
      static inline int log_put(const char *text, int size) { return text[size - 1]; }
      static inline int log_printf(const char *text, ...) { return *text; }
      static inline int log_level(Log *log, ...) { return log->level; }
      static inline int old_open(int n, ...) { return n; }
      static inline int log_open(int n) { return n + 1; }
      typedef struct Cell { union { int whole; struct { int low, high; }; }; int after; } Cell;
      #define CELL_INIT { 1, 2 }
      #define CELL_FIRST { 1, 0 }
    ]], { ["rules.lua"] = [[
      params("log_p*", "text", "len(size)")
      functions("*_get_*", 'get("$2")')
      functions("log_l*", 'method("l$1")')
      functions("log_get_depth", 'name("deep")')
      strip "log old"
    ]] })
    game.strict = {}
    local result = game:build { "game.h", "--rules", "rules.lua" }
    assert(result.status == 0, result.stderr)
  end)

  it("skips the variadic functions that a rule does not fit", function()
    assert.equal("98\t3\t2\t1\n",
      game:run 'print(m.put "ab", m.open(2), m.Log(1).depth, m.Log(1).say)')
    local reasons = game:reasons "skipped"
    expect.contains("a rule does not fit: len(size)", reasons.log_printf)
    expect.contains("already has a field 'level'", reasons.log_level)
    assert.equal("another declaration has its name", reasons.old_open)
  end)

  it("does not guess where an anonymous union ends", function()
    assert.equal("1\n", game:run "print(m.Cell(m.CELL_FIRST).whole)")
    expect.contains("follows a union's members", game:run "print(pcall(m.Cell, m.CELL_INIT))")
  end)
end)
