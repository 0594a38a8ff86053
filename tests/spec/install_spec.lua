-- Albedo as a user gets it: built from a copy of the source that is then removed.
local build = require "tests.spec.support.build"
local expect = require "tests.spec.support.expect"
local files = require "tests.spec.support.files"
local shell = require "tests.spec.support.shell"

local VERSION = files.read("include/albedo/reflect.h"):match 'ALB_VERSION "(.-)"'

--- Runs a command with no environment variable but PATH, and gives its output.
local function run(folder, argv)
  local clean = { "env", "-i", "PATH=" .. os.getenv "PATH" }
  return shell.check(shell.join(clean, argv), { cwd = folder }).stdout
end

local function unpack_tarball()
  local folder = files.temp_dir()
  -- The name of a build folder cannot hold a space.
  local output = run(files.scratch, { "mktemp", "-d", "-p", files.scratch }):sub(1, -2)
  run(files.root, { "make", "dist", "BUILD=" .. output })
  run(folder, { "tar", "xf", ("%s/albedo-%s.tar.gz"):format(output, VERSION) })
  return folder .. "/albedo-" .. VERSION
end

describe("make dist", function()
  it("packs the source, and nothing that was built", function()
    local source = unpack_tarball()
    assert.same(files.list "docs", files.list(source .. "/docs"))
    assert.same({}, files.list(source, "^build"))
    assert.same({}, files.list(source, "^%.git$"))
    files.write(source .. "/samples/collider/collider.so", "")
    local listing = run(source, { "tar", "tf", run(source, { "make", "dist" }):sub(1, -2) })
    expect.contains("/samples/collider/collider.c\n", listing)
    assert.is_nil(listing:find("collider.so", 1, true))
  end)
end)

describe("PREFIX", function()
  it("cannot be the source, or start with a ~ that no shell has expanded", function()
    local source = unpack_tarball()
    for prefix, message in pairs { ["."] = "cannot be the source", ["~/x"] = "in place of ~" } do
      local result = shell.run({ "make", "uninstall", "PREFIX=" .. prefix },
        { cwd = source, env = { HOME = source } })
      assert.equal(2, result.status)
      expect.contains(message, result.stderr)
    end
    assert.is_true(files.exists(source .. "/include/albedo/bind.h"))
  end)
end)

-- What follows makes builds of its own, so sanitizers would add nothing.
if build.sanitized then return end

local GAME = {
  ["src/game.h"] = [[
#include <cargo.h>
typedef struct Ship {
  Cargo cargo;
#if defined WITH_SHIELD && defined NDEBUG
  int shield;
#endif
} Ship;
]],
  ["more headers/cargo.h"] = "typedef struct Cargo { int ore; } Cargo;\n",
  ["src/main.c"] = [[
#include <albedo/bind.h>
#include <lauxlib.h>
#include <lualib.h>
#include "game_reflect.h"
int main(int argc, char **argv) {
  alb_registry *registry = alb_registry_create(NULL, NULL);
  lua_State *L = luaL_newstate();
  luaL_openlibs(L);
  if (alb_register(registry, &game_reflect, NULL) || alb_lua_open(L, registry, NULL)) return 2;
  return luaL_dostring(L, argv[argc - 1]) && fputs(lua_tostring(L, -1), stderr) >= 0;
}
]],
  ["CMakeLists.txt"] = ([[
cmake_minimum_required(VERSION 3.20)
project(game C)
find_package(albedo %s REQUIRED)
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE "more headers")
target_compile_definitions(settings INTERFACE WITH_SHIELD)
add_executable(game src/main.c)
target_link_libraries(game PRIVATE settings albedo::${KIND})
albedo_generate(game NAME game HEADERS src/game.h ${MORE})
]]):format(VERSION),
}

local SCRIPT = 'print(require "game".Ship { shield = 5, cargo = { ore = 2 } }.shield)'

local function make(source, ...) run(source, { "make", "-j2", "CFLAGS=-O0 -g1", ... }) end

local function cmake(folder, prefix, ...)
  run(folder, { "cmake", "-B", "out", "-DCMAKE_BUILD_TYPE=Release",
    "-DCMAKE_PREFIX_PATH=" .. prefix, ... })
  run(folder, { "cmake", "--build", "out" })
end

local function runs_scenes(prefix)
  local folder = files.temp_dir { ["flight.lua"] = files.read "samples/scenes/flight.lua" }
  local output = run(folder, { "env", "-i", prefix .. "/bin/albedo", "test", "--tap", "." })
  expect.contains("ok 1", output)
end

describe("an install from the tarball", function()
  local source, prefix, library

  lazy_setup(function()
    source = unpack_tarball()
    local stage = files.temp_dir()
    prefix, library = files.temp_dir() .. "/opt", stage .. "/my lib"
    make(source, "install-lib", "DESTDIR=" .. stage, "PREFIX=/my lib", "LLVM_PREFIX=/nowhere")
    assert.same({ "bind", "reflect" }, files.list(source .. "/build/obj", "^%l+$"))
    assert.is_false(files.exists(source .. "/build/obj/reflect/gen"))
    make(source, "install", "PREFIX=" .. prefix)
    run(stage, { "rm", "-r", source })
  end)

  it("runs scenes", function() runs_scenes(prefix) end)

  it("holds no path into the source", function()
    assert.same({ stdout = "", stderr = "", status = 1 },
      shell.run { "grep", "-RlF", source, prefix, library })
  end)

  it("gives stock Lua albedo", function()
    local cpath = "LUA_CPATH=" .. library .. "/lib/lua/5.4/?.so"
    assert.equal("3\n",
      run(library, { cpath, "lua5.4", "-e", 'print(#require "albedo".array("int", 3))' }))
  end)

  it("builds a module that stock Lua loads", function()
    local folder = files.temp_dir { ["m.h"] = "static inline int twice(int x) { return 2 * x; }" }
    run(folder, { prefix .. "/bin/albedo", "build", "m", "m.h" })
    assert.equal("42\n", run(folder, { "lua5.4", "-e", 'print(require "m".twice(21))' }))
  end)

  it("serves pkg-config, with a versioned library", function()
    local folder = files.temp_dir(GAME)
    files.write(folder .. "/Makefile", [[
FLAGS = -I'more headers' -DWITH_SHIELD -DNDEBUG
game:
	"$(ALBEDO)" gen game src/game.h -- $(FLAGS)
	cc -I. $(FLAGS) src/main.c game_reflect.c $(shell pkg-config --cflags --libs albedo) -o $@
]])
    run(folder, { "PKG_CONFIG_PATH=" .. prefix .. "/lib/pkgconfig", "make",
      "ALBEDO=" .. prefix .. "/bin/albedo" })
    assert.equal("5\n", run(folder, { "./game", SCRIPT }))
    expect.contains(("[libalbedo.so.%s]"):format(VERSION:match "%d+"),
      run(folder, { "readelf", "-d", "game" }))
  end)

  it("serves CMake, whose committed files then build with the library alone", function()
    local folder = files.temp_dir(GAME)
    cmake(folder, prefix, "-DKIND=static", "-DMORE=OUTPUT_DIR;bindings")
    assert.equal("5\n", run(folder, { "out/game", SCRIPT }))

    local moved = files.temp_dir() .. "/elsewhere"
    run(folder, { "rm", "-r", "out" })
    assert(os.rename(folder, moved))
    assert.is_false(files.exists(library .. "/libexec"))
    cmake(moved, library, "-DKIND=shared", "-DMORE=OUTPUT_DIR;bindings")
    assert.equal("5\n", run(moved, { "out/game", SCRIPT }))
    assert.is_nil(run(moved, { "ldd", "out/game" }):find "clang")
  end)

  it("is removed by make uninstall, which leaves other files", function()
    local copy = files.temp_dir { ["lib/other.so"] = "" }
    run(copy, { "cp", "-a", prefix .. "/.", "." })
    run(files.root, { "make", "uninstall", "PREFIX=" .. copy })
    assert.equal("./lib/other.so\n", run(copy, { "find", ".", "!", "-type", "d" }))
  end)
end)

describe("an install from a git URL", function()
  local prefix

  lazy_setup(function()
    local origin, clone = unpack_tarball(), files.temp_dir()
    run(origin, { "git", "init", "--quiet" })
    run(origin, { "git", "add", "." })
    run(origin, { "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid",
      "commit", "--quiet", "--message", "Snapshot" })
    run(clone, { "git", "clone", "--quiet", "file://" .. origin, "." })
    prefix = files.temp_dir()
    make(clone, "install", "PREFIX=" .. prefix)
    run(prefix, { "rm", "-rf", origin, clone })
  end)

  it("runs scenes", function() runs_scenes(prefix) end)

  it("serves CMake, which generates again only when an input changes", function()
    local folder = files.temp_dir(GAME)
    local function rebuild() return run(folder, { "cmake", "--build", "out" }) end
    local rules = files.write(folder .. "/my rules.lua", 'fields("Ship", "shield", "range(0, 9)")')
    cmake(folder, prefix, "-DKIND=shared", "-DMORE=RULES;my rules.lua")
    assert.equal("5\n", run(folder, { "out/game", SCRIPT }))
    assert.is_nil(rebuild():find "Generating the bindings")

    files.write(folder .. "/more headers/cargo.h", "typedef struct { int gold; } Cargo;\n")
    expect.contains("Generating the bindings", rebuild())
    assert.equal("0\n", run(folder, { "out/game", 'print(require "game".Ship().cargo.gold)' }))

    files.write(rules, 'fields("Ship", "shield", "range(0, 3)")')
    rebuild()
    local result = shell.run { folder .. "/out/game", 'require "game".Ship { shield = 5 }' }
    expect.contains("out of range (0 to 3)", result.stderr)
  end)
end)
