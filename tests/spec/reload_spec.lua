-- The example of docs/reload.md, in a host that has no Lua, with libraries made in each way.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local reloading = require "tests.spec.support.reloading"
local shell = require "tests.spec.support.shell"

local sources = reloading.sources

describe("native reload", function()
  local folder

  local function cc(...)
    shell.check(shell.join({ "cc", "-I" .. build.dir .. "/include" }, build.flags, { ... }),
      { cwd = folder })
  end

  local function albedo(...) shell.check({ build.command, ... }, { cwd = folder }) end

  local function play(...) return reloading.play(folder, ...) end

  setup(function()
    folder = reloading.prepare()
    albedo("build", "game", "game.h", "game.c", "-o", "first")
    files.write(folder .. "/game.h",
      (sources["game.h"]:gsub("  int frame;", "  const char *unit;\n  long frame;")))
    files.write(folder .. "/game.c", (sources["game.c"]
      :gsub("%.frame = 0", '.unit = "step"')
      :gsub('"frame %%d\\n",', '"%%s %%ld\\n", world->unit,')))
    albedo("gen", "game", "game.h")
    cc("-fPIC", "-c", "game.c", "game_reflect.c")
  end)

  it("goes on with its state when a field is added", function()
    cc("-shared", "-s", "game.o", "game_reflect.o", "-o", "second.so")
    files.write(folder .. "/cut.so", files.read(folder .. "/second.so"):sub(1, 5000))
    local result = play("first/game.so", "cut.so", "cut.so", "second.so", "second.so")
    assert.equal("frame 1\nframe 2\nframe 3\nstep 4\nstep 5\n", result.stdout)
    assert.matches("^cannot reload [^\n]*game.so: it is half%-written or damaged\n$", result.stderr)
  end)

  it("keeps a string of a library that is gone", function()
    cc("-shared", "game.o", "game_reflect.o", "-o", "a.so")
    cc("-shared", "game_reflect.o", "game.o", "-o", "b.so")
    assert.equal("step 1\nstep 2\nframe 3\n", play("a.so", "b.so", "first/game.so").stdout)
  end)

  it("loads a library that finds another by $ORIGIN, and leaves no copy", function()
    files.write(folder .. "/helper.c", "int helper;")
    cc("-shared", "-fPIC", "helper.c", "-o", "libhelper.so")
    cc("-shared", "game.o", "game_reflect.o", "-L.", "-Wl,--no-as-needed,-rpath,$ORIGIN",
      "-lhelper", "-o", "origin.so")
    expect.contains("step 2", play("first/game.so", "origin.so").stdout)
    assert.same({ "game.so" }, files.list(folder, "^game%.so"))
  end)

  it("uses the library's own functions and globals, though libc has their names", function()
    files.write(folder .. "/own.c", [[
      #include "game.h"
      int printf(const char *format, ...);
      int advance = 10;
      int step(int frame) { return frame + advance; }
      void world_init(World *world) { world->frame = 0; }
      void world_step(World *world) { printf("%ld\n", world->frame = step(world->frame)); }]])
    cc("-shared", "-fPIC", "own.c", "game_reflect.o", "-o", "own.so")
    assert.equal("frame 1\n11\n", play("first/game.so", "own.so").stdout)
  end)

  it("finds a static constant with no RELRO, and says when the library is stripped", function()
    files.write(folder .. "/table.h", [[
      typedef struct Unit { const char *name; } Unit;
      typedef struct World { const Unit *unit; } World;
      void world_step(World *world);]])
    files.write(folder .. "/table.c", [[
      #include "table.h"
      #include <stdio.h>
      static const Unit unit = {NAME};
      void world_step(World *world) {
        if (!world->unit) world->unit = &unit;
        puts(world->unit->name);
      }]])
    albedo("gen", "game", "table.h", "-o", "table")
    cc("-fPIC", "-I.", "-c", "table/game_reflect.c", "-o", "table.o")
    for name, flag in pairs { old = "-Wl,-z,norelro", bare = "-s", new = "-g" } do
      cc("-shared", "-fPIC", flag, ('-DNAME="%s"'):format(name), "table.c", "table.o", "-o", name)
    end
    local result = play("old", "bare", "new")
    assert.equal("old\nold\nnew\n", result.stdout)
    expect.contains("World.unit points to unit, but the new library is stripped", result.stderr)
  end)

  it("loads the next version of a library that refuses to unload", function()
    cc("-shared", "game.o", "game_reflect.o", "-Wl,-z,nodelete", "-o", "stuck.so")
    local result = play("stuck.so", "first/game.so", "stuck.so", "first/game.so")
    assert.equal("step 1\nframe 2\nstep 3\nframe 4\n", result.stdout)
  end)
end)
