# shellcheck shell=bash
# Albedo built by CMake: inside another project, with each option off, and installed.
# Packages: cmake ninja-build git
# Packages beyond the short run: dpkg-dev
source tests/ports/support/part.sh

GAME=tests/ports/game

# Usage: configure SOURCE NAME ARGUMENT...
configure() {
  PKG_CONFIG=false cmake -S "$1" -B "$WORK/$2" -G Ninja -DCMAKE_C_FLAGS='-Wall -Wextra -Werror' \
    -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON "${@:3}"
}

runs_a_mod() { prints "hp 80, x 2" "$1" $GAME/mods; }

# ---- Inside another project ----

# Games often give these flags to everything that they build.
fetch_and_build() {
  git_origin "$WORK/origin.git"
  configure $GAME fetched "-DFROM_GIT=file://$WORK/origin.git" '-DKINDS=static;shared' \
    -DCMAKE_C_FLAGS='-Wall -Wextra -Werror -ffast-math -D_GNU_SOURCE'
  cmake --build "$WORK/fetched"
}

require "a game gets it by FetchContent, with no pkg-config" fetch_and_build
for kind in static shared; do
  check "albedo::$kind runs a mod" runs_a_mod "$WORK/fetched/game-$kind"
done
check "the game has not built the command" test ! -e "$WORK/fetched/_deps/albedo-build/bin/albedo"
check "a second build does nothing" prints "no work to do" cmake --build "$WORK/fetched"
check "a Lua that is older than ALBEDO_LUA_VERSION is refused" refuses "Albedo needs Lua 5.5, but" \
  configure . older -DALBEDO_LUA_VERSION=5.5 -DLUA_INCLUDE_DIR=/usr/include/lua5.4 -DLUA_LIBRARY=lua5.4
[[ ! $SHORT ]] || exit 0

with_own_lua() {
  lua_source
  configure $GAME "own Lua" -G "Ninja Multi-Config" -DFROM_FOLDER="$ROOT" -DLUA_SOURCE="$LUA_SOURCE" \
    -DCMAKE_CONFIGURATION_TYPES='Debug;Release' -DCMAKE_C_FLAGS=-DLUA_USE_POSIX -DCMAKE_C_FLAGS_DEBUG=
  cmake --build "$WORK/own Lua" --config Debug
  runs_a_mod "$WORK/own Lua/Debug/game-static"
  ! ldd "$WORK/own Lua/Debug/game-static" | grep liblua
}

check "add_subdirectory takes ALBEDO_LUA_TARGET, with several configurations" with_own_lua

# ---- Installed ----

PREFIX="$WORK/my prefix"

build_and_install() {
  configure . alone -DALBEDO_{MODS,INSPECTOR,RELOAD,IMAGES,JSON}=ON
  cmake --build "$WORK/alone"
  rm -rf "$PREFIX" "$WORK/found"
  cmake --install "$WORK/alone" --prefix "$PREFIX"
}

find_and_build() {
  configure $GAME found -DCMAKE_PREFIX_PATH="$PREFIX" '-DKINDS=static;shared'
  cmake --build "$WORK/found"
  runs_a_mod "$WORK/found/game-static"
  runs_a_mod "$WORK/found/game-shared"
}

build_a_module() {
  echo 'typedef struct Point { int x; } Point;' >"$WORK/point.h"
  "$PREFIX/bin/albedo" build point "$WORK/point.h" -o "$WORK"
  prints 7 lua5.4 -e 'print(require "point".Point { x = 7 }.x)'
}

export LUA_CPATH="$WORK/?.so"
require "it builds alone, and installs" build_and_install
check "find_package gives the same targets" find_and_build
check "find_package refuses a generator that does not exist" refuses "ALBEDO_HOST_GENERATOR is" \
  configure $GAME absent -DCMAKE_PREFIX_PATH="$PREFIX" -DALBEDO_HOST_GENERATOR=/absent
require "the installed command builds a module for stock Lua" build_a_module

# ---- Options ----

# Usage: works_without OPTION SYMBOL TEXT
# The command holds the whole library, so it links only if nothing refers to what is left out.
works_without() {
  nm "$PREFIX/bin/albedo" | grep -w "$2"
  configure . alone -DALBEDO_{MODS,INSPECTOR,RELOAD,IMAGES,JSON}=ON "-DALBEDO_$1=OFF"
  cmake --build "$WORK/alone" --target albedo_command
  prints "$3" "$WORK/alone/bin/albedo" run tests/ports/cmake/lean.lua
  ! nm "$WORK/alone/bin/albedo" | grep -w "$2"
}

check "it works without mods" works_without MODS alb_mods_create "all works"
check "it works without the inspector" works_without INSPECTOR alb_inspector_start "all works"
check "it works without reload" works_without RELOAD alb_lua_participant "all works"
check "it works without images" works_without IMAGES alb_map_image "built without images"
check "it works without JSON" works_without JSON alb_dump_document "built without JSON"
