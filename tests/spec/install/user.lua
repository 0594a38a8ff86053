-- What a user does to install Albedo, and a small game to build with it.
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

return {
  VERSION = VERSION,
  GAME = GAME,
  SCRIPT = SCRIPT,
  run = run,
  unpack_tarball = unpack_tarball,
  make = make,
  cmake = cmake,
  runs_scenes = runs_scenes,
}
