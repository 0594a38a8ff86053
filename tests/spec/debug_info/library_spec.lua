-- `--debug-info`: what it binds, from libraries that were built in each way, and what it refuses.
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

local KINDS = files.root .. "/tests/fixtures/debug_info/kinds/kinds.c"

local USE_OF_KINDS = [[
  local outer = m.Outer { weigh = function(_, point) return point.x + point.y end, low = 1 }
  local bits = m.bits_flip { b = 3, d = 1, c = true }
  print(m.point_add(m.origin, { 2, 3 }).y, m.outer_weigh(outer, "MODE_BACK"), bits.b, bits.d,
    bits.c, #m.primes, m.second_name(2, 4, 5), m.size_area { 2, 3 })
]]

local function succeeds(result) assert.equal(0, result.status, result.stderr) end

local function run(game, ...) return shell.check({ ... }, { cwd = game.folder }) end

local function from_text(sources, command)
  local game, names = project.new("", sources), {}
  for name in pairs(sources) do table.insert(names, name) end
  table.sort(names)
  return game:library(command or { "cc", "-g" }, names)
end

local function check_kinds(game)
  succeeds(game:recover())
  assert.equal("5.0\t3\t-3\t1099511627774\ttrue\t3\t9\t6.0\n", game:run(USE_OF_KINDS))
end

describe("--debug-info reads a library from", function()
  for _, command in ipairs {
    "gcc -gdwarf-4 -O2", "clang -gdwarf-4", "clang -gdwarf-5 -O2", "gcc -g -gz -O2 -flto",
    "gcc -g -gsplit-dwarf", "gcc -g -fdebug-types-section",
  } do
    it(command, function()
      local words = {}
      for word in command:gmatch "%S+" do table.insert(words, word) end
      check_kinds(project.new "":library(words, { KINDS }))
    end)
  end

  it("a separate debug file", function()
    local game = project.new "":library({ "cc", "-g" }, { KINDS })
    run(game, "objcopy", "--only-keep-debug", "libgame.so", "libgame.debug")
    run(game, "objcopy", "--strip-all", "--add-gnu-debuglink=libgame.debug", "libgame.so")
    check_kinds(game)
    expect.contains("libgame.debug is only a debug file",
      game:albedo { "gen", "game", "--debug-info", "libgame.debug" }.stderr)
  end)
end)

describe("a module from debug information", function()
  local game = project.new("", { ["rules.lua"] = [[
    strip "KINDS"
    fields("Tail", "items", "len(count)")
    fields("Outer", "i", "range(0, KINDS_CELLS)")
    macro("KINDS_TWICE", "int(int x)")
  ]] })

  setup(function()
    game:library({ "gcc", "-g3", "-O2" }, { KINDS })
    succeeds(game:recover("--rules", "rules.lua", "--depfile", "game.d"))
  end)

  it("has the macros, and takes rules", function()
    assert.equal("16\t4294967295\tkinds\t14\n",
      game:run "print(m.CELLS, m.MOST, m.NAME, m.TWICE(7))")
    expect.contains("0 to 16", game:run "print(select(2, pcall(m.Outer, { i = 17 })))")
  end)

  it("has the names of parameters and of built-in types", function()
    local dump = game:registered "game"
    expect.contains("\nouter_weigh(outer: Outer *, mode: Mode) int", dump)
    expect.contains("\nsize_area(size: Size) float", dump)
    expect.contains("\nPacked.n: int64_t @1\n", dump)
    expect.contains("\nOuter.more: Outer.at * @", dump)
    expect.contains("\nFILE: size 0", dump)
    assert.is_nil(dump:find "kept_inside")
    assert.is_nil(dump:find "alb_")
  end)

  it("reports what it cannot bind, at its place", function()
    assert.same({
      ["Odd.z"] = "_Complex double is not supported",
      ["Odd.lanes"] = "a SIMD vector is not supported",
      per_thread = "it is thread-local",
      sum_list = "parameter 2: va_list is not supported",
    }, game:reasons "skipped")
    expect.contains('"name": "per_thread", "file": "kinds.c", "line": 5',
      game:read "game.report.json")
  end)

  it("depends on the library, and names no folder in its text", function()
    expect.contains("/libgame.so", game:read "game.d")
    for _, name in ipairs { "game_reflect.c", "game_library.h", "game.report.json" } do
      assert.is_nil(game:read(name):find(files.root, 1, true), name)
      assert.is_nil(game:read(name):find(".albedo-", 1, true), name)
    end
  end)

  it("finds its library from another folder", function()
    local other = project.new ""
    run(game, "cp", "game.so", other.folder)
    assert.equal("2.0\n", other:run "print(m.origin.y)")
  end)

  it("refuses the library once that has changed", function()
    game:library({ "gcc", "-g3", "-O1" }, { KINDS })
    expect.raises("libgame.so has changed since the module was made", game.run, game, "")
  end)
end)

describe("--debug-info", function()
  it("keeps apart the types that share a name, and joins the copies of one", function()
    local shared = "typedef struct Shared { int n; } Shared; struct Later;\n"
    local game = from_text {
      ["a.c"] = shared .. [[
        struct Node { int a; }; struct List { struct Node *first; }; enum { LIMIT = 1 };
        int a_use(struct List *list, Shared *shared) { return list->first->a + LIMIT; }
        int a_later(struct Later *later) { return later != 0; }]],
      ["b.c"] = shared .. [[
        struct Node { double b; }; struct List { struct Node *first; }; struct Later { int c; };
        int b_use(struct List *list, Shared *shared, struct Later *later) { return shared->n; }]],
    }
    succeeds(game:recover())
    local dump = game:registered "game"
    expect.contains("\na_use(list: List *, shared: Shared *)", dump)
    expect.contains("\nb_use(list: List_2 *, shared: Shared *, later: Later *)", dump)
    expect.contains("\nList_2.first: Node_2 * @0", dump)
    assert.equal("1\t1\n", game:run "print(m.a_later(m.Later { c = 1 }), m.LIMIT)")
  end)

  it("calls an old-style definition, and the default version of a function", function()
    local game = project.new("", { ["a.c"] = [[
      double halve(x, c) float x; char c; { return x / 2 + c; }
      int count(int n) { return -1; }
      double count_new(double n) { return n + 0.5; }
      __asm__(".symver count, count@V1\n.symver count_new, count@@V2");
    ]], ["a.map"] = "V1 { global: halve; count; local: *; }; V2 { global: count; } V1;" })
    game:library({ "gcc", "-g", "-Wl,--version-script=a.map" }, { "a.c" })
    succeeds(game:recover())
    assert.equal("2.5\t2.5\n", game:run "print(m.halve(3, 1), m.count(2))")
  end)

  it("reports a function whose source had no types, and a macro of two meanings", function()
    local game = project.new("", { ["a.c"] = "#define N 1\nint a(int x) { return x; }",
      ["b.c"] = "#define N 2\nint b(int x) { return x; }", ["c.c"] = "int c(int x) { return x; }" })
    run(game, "gcc", "-g1", "-fPIC", "-c", "c.c")
    game:library({ "gcc", "-g3" }, { "a.c", "b.c", "c.o" })
    succeeds(game:recover())
    assert.same({ c = "no debug information describes it",
      N = "the library's sources give it different meanings" }, game:reasons "skipped")
  end)

  it("binds what is exported, though another source file has a macro of that name", function()
    local game = from_text({ ["a.c"] = "int level = 3;\nint total(void) { return 7; }",
      ["b.c"] = "#define total 99\n#define level 98\n#define N 2\nint b(void) { return total; }" },
      { "gcc", "-g3" })
    succeeds(game:recover())
    assert.equal("7\t3\t2\n", game:run "print(m.total(), m.level, m.N)")
  end)

  it("passes no struct through its own callback if its registers are in doubt", function()
    local game = from_text { ["a.c"] = [[
      typedef float Lanes __attribute__((vector_size(8)));
      typedef struct Odd { float (*f)(struct Odd); Lanes z; } Odd;
      typedef struct Plain { int (*f)(struct Plain); int n; } Plain;
      static float first(Odd self) { return self.z[0]; }
      static int twice(Plain self) { return 2 * self.n; }
      Odd odd = { first, { 2, 3 } };
      Plain plain = { twice, 4 };
    ]] }
    succeeds(game:recover())
    assert.equal("false\t8\n", game:run "print((pcall(m.odd.f, m.odd)), m.plain.f(m.plain))")
  end)

  it("reads the macros that clang records", function()
    local game = from_text({ ["a.c"] = "#define N 7\nint a(int x) { return x; }" },
      { "clang", "-gdwarf-4", "-fdebug-macro" })
    succeeds(game:recover())
    assert.equal("7\n", game:run "print(m.N)")
  end)
end)

describe("--debug-info refuses", function()
  local game = project.new("", { ["a.c"] = "int f(int x) { return x; } int main(void) {}" })

  local function refuses(file, message, status)
    local result = game:albedo { "gen", "game", "--debug-info", file }
    assert.equal(status or 1, result.status)
    expect.contains(message, result.stderr)
    assert.same({}, files.list(game.folder, "^game_"))
  end

  it("a library with no types in it, and says how to build it", function()
    game:library({ "cc", "-g", "-s" }, { "a.c" })
    refuses("libgame.so", "libgame.so has no debug information\nCompile it with -g")
    game:library({ "gcc", "-g1" }, { "a.c" })
    refuses("libgame.so", "libgame.so has no types in its debug information\nCompile it with -g")
  end)

  it("what is not a shared library", function()
    run(game, "cc", "-g", "-o", "program", "a.c")
    run(game, "cc", "-g", "-c", "a.c")
    run(game, "ar", "rc", "liba.a", "a.o")
    refuses("program", "program is a program, and --debug-info needs a shared library")
    refuses("a.o", "a.o is an object file or a static library")
    refuses("liba.a", "liba.a is an object file or a static library")
    refuses("a.c", "a.c is not a readable ELF file")
    refuses("none.so", "none.so: no such file")
  end)

  it("headers beside it", function()
    local result = game:gen("--debug-info", "libgame.so")
    assert.equal(2, result.status)
    expect.contains("--debug-info stands in place of headers", result.stderr)
  end)

  it("a file that is cut short, or whose debug information is overwritten", function()
    game:library({ "cc", "-g" }, { KINDS })
    local whole = game:read "libgame.so"
    files.write(game.folder .. "/cut.so", whole:sub(1, #whole // 2))
    refuses("cut.so", "Build ")
    files.write(game.folder .. "/junk", ("\xC3"):rep(400))
    run(game, "objcopy", "--update-section", ".debug_info=junk", "libgame.so", "junk.so")
    refuses("junk.so", "junk.so is damaged")
  end)
end)
