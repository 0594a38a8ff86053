local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local reloading = require "tests.spec.support.reloading"
local shell = require "tests.spec.support.shell"

describe("native reload of C++", function()
  local folder
  local NAMES = " short axe bow cap dice egg fan gem "

  setup(function()
    folder = reloading.prepare((reloading.sources["host.c"]:gsub("if %(code%) code%b();", [[
      alb_value root = alb_find_root(registry, "world");
      if (alb_call(registry, "world_step", &root, 1, NULL, &error)) puts(error.message);]])))
    for version = 1, 3 do
      shell.check(shell.join({ build.command, "build", "game", "tests/fixtures/cxx/stock/game.hpp",
        "tests/fixtures/cxx/stock/game.cpp", "-o", folder .. "/" .. version,
        "--", "-std=c++17", "-O0", "-DVERSION=" .. version }, build.flags))
    end
  end)

  it("carries strings, containers, smart pointers and virtual tables", function()
    local result = reloading.play(folder, "1/game.so", "2/game.so")
    assert.equal("", result.stderr)
    assert.equal("1" .. NAMES .. "1 1 11 1000\n12" .. NAMES .. "new3 1 2 22 1000\n", result.stdout)
  end)

  it("puts everything back when the last container does not fit", function()
    local result = reloading.play(folder, "1/game.so", "3/game.so", "2/game.so")
    expect.contains("World.scores: ", result.stderr)
    expect.contains("\n11" .. NAMES .. "1 2 11 1000\n112" .. NAMES .. "new3 1 3 22", result.stdout)
  end)

  it("takes a script's objects, views and functions along", function()
    files.write(folder .. "/main.lua", [=[
      local game = require "game"
      local function switch(version)
        os.execute(("cp %d/game.so game.so"):format(version))
        print(poll())
      end
      local world, item = game.World(), game.Item { name = "mine" }
      game.world_step(world)
      local axe, fan, boxes, square = world.items[1], world.only, world.boxes, world.shapes[1]
      world.hook = function() return 7 end
      switch(2)
      print(item.name, item.note, axe.note, fan.name, boxes.red[1].note,
        square:version(), world.hook())
      switch(1)
      print(item.name, axe.name, fan.name, world.shared:version(),
        game.stock[1].name, world.hook())]=])
    shell.check(shell.join({ "cc", "-Iinclude", "tests/fixtures/cxx/stock/script_host.c", "-o",
      folder .. "/scripts", "-rdynamic", build.dir .. "/lib/libalbedo.a",
      "-lffi", "-lxxhash", "-lm", "-ldl", "-pthread" }, build.lua_flags(), build.flags))
    expect.contains("ok\nmine\tnew\tnew\tfan\tnew\t2\t7\nok\nmine\taxe\tfan\t1\tgem\t7\n",
      shell.check({ "sh", "-c", "cp 1/game.so . && ./scripts" }, { cwd = folder }).stdout)
  end)

  it("refuses a changed class that has its own destructor, or private members", function()
    files.write(folder .. "/small.hpp", [[
      extern "C" int puts(const char *);
      struct Owner { char bytes[OWNER]; ~Owner() {} };
      class Secret { int secret = 1; public: virtual void act() {} char bytes[SECRET]; };
      struct World { Secret secret; Owner owner; };
      inline void world_step(World *) { puts(OWNER == SECRET ? "old" : "new"); }]])
    for name, sizes in pairs { same = { 1, 1 }, owner = { 9, 1 }, secret = { 1, 9 } } do
      shell.check(shell.join({ build.command, "build", "game", "small.hpp", "-o", name, "--", "-O0",
        "-DOWNER=" .. sizes[1], "-DSECRET=" .. sizes[2] }, build.flags), { cwd = folder })
    end
    local result = reloading.play(folder, "same/game.so", "owner/game.so", "secret/game.so")
    assert.equal("old\nold\nold\n", result.stdout)
    expect.contains("Owner has changed, but it has a destructor of its own", result.stderr)
    expect.contains("Secret has changed, but it has members that are not reflected", result.stderr)
  end)

  it("refuses a change to private members that leaves the size as it was", function()
    files.write(folder .. "/hiding.hpp", [[
      extern "C" int puts(const char *);
      struct Part { PART; };
      template <class T> struct Link { T *to; };
      class Base { BASE; };
      struct First { int first; };
      class Plain : public First, public Base { OWN; Link<Part> link; public: int seen; };
      struct World { Plain plain; };
      inline void world_step(World *) { puts(SAYS); }]])
    local function version(name, changes)
      local command = { build.command, "build", "game", "hiding.hpp", "-o", name, "--", "-O0",
        ('-DSAYS="%s"'):format(name) }
      for macro, usual in pairs { PART = "int n", BASE = "int b", OWN = "int x, y" } do
        table.insert(command, ("-D%s=%s"):format(macro, changes[macro] or usual))
      end
      shell.check(shell.join(command, build.flags), { cwd = folder })
      return name .. "/game.so"
    end
    local result = reloading.play(folder, version("old", {}), version("own", { OWN = "int y, x" }),
      version("base", { BASE = "float b" }), version("part", { PART = "long n" }),
      version("new", {}))
    assert.equal("old\nold\nold\nold\nnew\n", result.stdout)
    assert.equal(3, select(2, result.stderr:gsub("the private members of Plain have changed", "")))
  end)

  it("runs the old library's finalizer on a container of the game's own", function()
    files.write(folder .. "/bag.hpp", [[
      #include <albedo/annotate.h>
      #include <albedo/container.h>
      #include <stdio.h>
      #include <stdlib.h>
      struct Item { int n[SIZE]; };
      struct Bag { void *items; size_t count; };
      ALB(finalize) inline void bag_free(Bag *bag) {
        printf("freed by %d: ", SIZE);
        free(bag->items);
      }
      const alb_container bags = {
          [](void *bag, size_t) { return ((Bag *)bag)->count; },
          [](void *bag, size_t size, size_t i) -> void * {
            return (char *)((Bag *)bag)->items + i * size;
          },
          [](void *at, size_t size, size_t count) {
            if (count) ((Bag *)at)->items = realloc(((Bag *)at)->items, count * size);
            return ((Bag *)at)->count = count, true;
          }};
      struct World { Bag bag ALB(container(bags), element(Item)); };
      inline void world_step(World *world) {
        if (!world->bag.count) world->bag = {calloc(1, sizeof(Item)), 1};
        printf("%d\n", ++((Item *)world->bag.items)->n[0]);
      }]])
    for size = 1, 2 do
      shell.check(shell.join({ build.command, "build", "game", "bag.hpp", "-o", "bag" .. size, "--",
        "-std=c++17", "-O0", "-DSIZE=" .. size }, build.flags), { cwd = folder })
    end
    local result = reloading.play(folder, "bag1/game.so", "bag2/game.so")
    assert.same({ "1\nfreed by 1: 2\n", "" }, { result.stdout, result.stderr })
  end)

  it("refuses a lambda of the old library", function()
    local result = reloading.play(folder, "2/game.so", "1/game.so")
    expect.contains("World.hook holds a std::function of the old library", result.stderr)
    expect.contains("\n22" .. NAMES, result.stdout)
  end)
end)
