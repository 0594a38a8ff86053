local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local project = require "tests.spec.gen.project"
local shell = require "tests.spec.support.shell"

local OUTPUTS = { "game.d.lua", "game.report.json", "game_reflect.c", "game_reflect.h" }

local function fails(status, message, result)
  expect.contains(message, result.stderr)
  assert.equal(status, result.status)
end

describe("albedo gen", function()
  it("has help that names every option", function()
    for _, command in ipairs { "gen", "build" } do
      local result = project.new "":albedo { command, "--help" }
      assert.equal(0, result.status)
      for _, part in ipairs { "albedo " .. command .. " NAME", "--pkg", "-o DIR", "-- FLAGS" } do
        expect.contains(part, result.stdout)
      end
    end
  end)

  it("exits with 2 on wrong usage", function()
    local game = project.new ""
    fails(2, "name is missing", game:albedo { "gen" })
    fails(2, "no header", game:albedo { "gen", "game" })
    fails(2, "must be a C identifier", game:albedo { "gen", "game.h" })
    fails(2, "unknown option '-I.'", game:gen "-I.")
    fails(2, "-o needs a value", game:gen "-o")
    fails(2, "game.c is not a header", game:gen "game.c")
    fails(2, "libraries go after --", game:albedo { "build", "game", "game.h", "libx.a" })
  end)

  it("exits with 1, naming the cause, when an input fails", function()
    local game = project.new("int fine(void);\nint broken(Nope n);",
      { ["needy.h"] = '\n#include "absent.h"', ["open.h"] = "struct A {" })
    fails(1, "game.h:2: error: unknown type name 'Nope'", game:gen())
    fails(1, "needy.h:2: error: 'absent.h' file not found", game:albedo { "gen", "x", "needy.h" })
    fails(1, "open.h: expected '}'", game:albedo { "gen", "x", "open.h" })
    fails(1, "none.h: no such header", game:albedo { "gen", "x", "none.h" })
    fails(1, "no flags for the package 'albedo-none'", game:gen("--pkg", "albedo-none"))
    fails(1, "cannot write in open.h", project.new("", { ["open.h"] = "" }):gen("-o", "open.h"))
  end)

  it("writes all four files or none", function()
    local game = project.new "int one(void);"
    assert.equal(0, game:gen("-o", "out/deep").status)
    assert.same(OUTPUTS, files.list(game.folder .. "/out/deep"))
    local before = game:read "out/deep/game_reflect.c"
    files.write(game.folder .. "/game.h", "int two(void); oops")
    assert.equal(1, game:gen("-o", "out/deep").status)
    assert.same(OUTPUTS, files.list(game.folder .. "/out/deep"))
    assert.equal(before, game:read "out/deep/game_reflect.c")
  end)

  it("writes the same files wherever the project is", function()
    local header = "#include <stdio.h>\nstruct A { struct { FILE *f; } b; };\nint f(int, ...);"
    local one, other = project.new(header), project.new(header)
    assert.equal(0, one:gen("-o", "out").status)
    local far = other.folder
    assert.equal(0, other:albedo { "gen", "game", far .. "/game.h", "-o", far .. "/out" }.status)
    for _, name in ipairs(OUTPUTS) do
      assert.equal(one:read("out/" .. name), other:read("out/" .. name))
    end
    expect.contains('#include "../game.h"', one:read "out/game_reflect.c")
  end)

  it("reflects the named headers' own folder tree, and the types that they need", function()
    local game = project.new("", {
      ["api/main.h"] = '#include "sub/part.h"\n#include <other.h>\nvoid top(Needed *needed);',
      ["api/sub/part.h"] = "void part(void);",
      ["api/unused.h"] = "void unused(void);",
      ["vendor/other.h"] = "typedef struct { int n; } Needed; struct Spare; void far(void);",
    })
    game.flags = { "-Ivendor", "-Wno-pedantic", "-Wno-newline-eof" }
    assert.equal("\nNeeded: size 4 align 4\nNeeded.n: int @0\n"
      .. "part() void\ntop(needed: Needed *) void\n", (game:dump { "api/main.h" }))
  end)

  it("passes over flags that only gcc or a linker knows", function()
    local result = project.new "int f(void);":gen("--", "-fno-ipa-sra", "-Wlogical-op", "-Werror",
      "-l", "m", "-Wl,-z,now", "libx.a")
    assert.same({ 0, "" }, { result.status, result.stderr })
  end)

  it("writes a header that C++ can include", function()
    local game = project.new("", { ["use.cpp"] = '#include "game_reflect.h"\n'
      .. "const char *name() { return game_reflect.name; }\n" })
    assert.equal(0, game:gen().status)
    local assembly = shell.check({ "clang", "-S", "-o-", "-Wall", "-Werror", "use.cpp",
      "-I" .. files.root .. "/include" }, { cwd = game.folder }).stdout
    expect.contains("game_reflect", assembly)
  end)

  it("reports pointers of unknown meaning, with the annotation to add", function()
    local game = project.new [[
      typedef struct V { float x; } V;
      typedef union Loose { int n; char *text; } Loose;
      struct Tight { int k; union { int n ALB(when(0)); V *v ALB(when(1)); } ALB(tag(k)); };
      void size_of(int *width);
      void draw(const V *points, int count);
      V *find(void);
      const char *fine(V *v, const char *name, int *n ALB(out), float xyz[3], void (*done)(void));
    ]]
    assert.equal(0, game:gen().status)
    assert.same({
      Loose = "a union with no tag overlaps pointers: text",
      size_of = "'width' may be an output or an array",
      draw = "'points' may be an array of unknown length",
      find = "the result's owner is unknown",
    }, game:reasons "unchecked")
    assert.same({ kind = "function", name = "draw", file = "game.h", line = 5,
      reason = "'points' may be an array of unknown length",
      suggestion = "'points': ALB(len(count))",
    }, game:report().unchecked[3])
  end)

  it("reports a field that seems to be the capacity of a list", function()
    local game = project.new [[
      typedef struct A { int *items ALB(owned, len(count)); int count, capacity; } A;
      typedef struct B { int max_ships, count; int *ships ALB(owned, len(count)); } B;
      typedef struct C { int *items ALB(owned, len(count), capacity(cap)); int count, cap; } C;
      typedef struct D { int *items ALB(owned, len(count)); int count, max_speed, escape; } D;
    ]]
    assert.equal(0, game:gen().status)
    assert.same({
      A = "'capacity' may be the capacity of 'items'",
      B = "'max_ships' may be the capacity of 'ships'",
    }, game:reasons "unchecked")
  end)

  it("reports functions that seem to free an object without saying so", function()
    local game = project.new [[
      typedef struct V { float x; } V;
      typedef struct Handle Handle;
      void v_free(V *v);
      void LIB_DestroyHandle(Handle *handle);
      void v_freeze(V *v);
      int v_is_free(V *v);
      void v_delete_row(V *v, int row);
      void v_destroy(V *v ALB(destroys));
      void handle_free(Handle *handle);
      Handle *handle_new(void) ALB(owned(handle_free));
    ]]
    assert.equal(0, game:gen().status)
    local reason = "it may free its argument"
    assert.same({ v_free = reason, LIB_DestroyHandle = reason }, game:reasons "unchecked")
  end)
end)

describe("albedo build", function()
  it("fails clearly, and keeps the last module, when a source does not compile or link", function()
    local game = project.new("int one(void);", {
      ["good.c"] = "int one(void) { return 1; }\n",
      ["syntax.c"] = "int one(void) { return; oops }\n",
      ["link.c"] = "int nowhere(void);\nint one(void) { return nowhere(); }\n",
    })
    assert.equal(0, game:build { "game.h", "good.c" }.status)
    local module, names = game:read "game.so", files.list(game.folder)
    fails(1, "syntax.c:1:", game:build { "game.h", "syntax.c" })
    fails(1, "game.so needs nowhere, which nothing defines", game:build { "game.h", "link.c" })
    fails(1, "cannot run no-such-cc", game:build(nil, { CC = "no-such-cc" }))
    game.flags = { "-lalbedo-none" }
    fails(1, "-lalbedo-none", game:build())
    assert.equal(module, game:read "game.so")
    assert.same(names, files.list(game.folder))
  end)

  it("can be run again on *.h and *.c", function()
    local game = project.new "int one(void);"
    assert.equal(0, game:build().status)
    assert.equal(0, game:build { "game.h", "game_reflect.h", "game_reflect.c" }.status)
  end)

  it("takes file names as they are", function()
    local name = "it's $(a) `b`;é"
    local game = project.new("", { [name .. ".h"] = "int one(void);\n",
      [name .. ".c"] = "int one(void) { return 1; }\n" })
    local result = game:build({ name .. ".h", name .. ".c", "-o", name }, { CC = "env cc" })
    assert.same({ 0, "" }, { result.status, result.stderr })
    assert.is_true(files.exists(game.folder .. "/" .. name .. "/game.so"))
  end)
end)
