# shellcheck shell=bash
# WebAssembly, run by node.
# Packages: emscripten nodejs cmake ninja-build dpkg-dev
source tests/ports/support/part.sh

PREFIX=$CACHE/wasm32

# Debian's Emscripten is older than node's own fetch, which it then tries to use on files.
NODE='node --no-experimental-fetch'

# Usage: archive NAME FLAG_OR_FILE...
archive() {
  emcc -O1 -w -c "${@:2}"
  emar qcs "lib/lib$1.a" ./*.o
  rm ./*.o
}

build_libraries() {
  local yajl=$CACHE/source-yajl/source/src cmocka=$CACHE/source-cmocka/source
  mkdir -p lib include/yajl
  cp /usr/include/xxhash.h "$cmocka/include/cmocka.h" "$LUA_SOURCE"/{lua*.h,lauxlib.h} include
  cp "$yajl"/api/*.h include/yajl
  sed -i "1i #include <stdint.h>\\n#define _UINTPTR_T_DEFINED" include/cmocka.h # or it defines that type wrongly
  archive yajl -Iinclude "$yajl"/yajl{,_alloc,_buf,_encode,_lex,_parser}.c
  archive cmocka -Iinclude -I"$cmocka/include" -DHAVE_{SIGNAL_H,STRINGS_H,INTTYPES_H}=1 "$cmocka/src/cmocka.c"
  with_lua_library emcc -O1 -c
  emar qcs lib/liblua.a ./*.o
}

install_libraries() {
  lua_source
  debian_source yajl
  debian_source cmocka
  cached wasm32 build_libraries
  host_generator
}

chosen=$(suites_in tests/ports/emscripten tests/unit/bind/{allocation,crowd,lifetime}_test.c \
  tests/unit/serial/{lists,records,saving,targets}_test.c tests/unit/object/number_test.c \
  tests/unit/mods/jail_library_test.c)

build() {
  emcmake cmake -S tests/ports/emscripten -B "$WORK" -G Ninja -DFROM_FOLDER="$ROOT" -DSUITES="${chosen// /;}" \
    -DCMAKE_FIND_ROOT_PATH="$PREFIX" -DALBEDO_HOST_GENERATOR="$GENERATOR" \
    -DCMAKE_C_FLAGS="-Wall -Wextra -Werror -isystem $PREFIX/include" -DCMAKE_EXE_LINKER_FLAGS="-L$PREFIX/lib"
  cmake --build "$WORK" -- -k 0
}

require "its libraries build" install_libraries
require "a game and the suites build" build
# shellcheck disable=SC2086 # each of these holds several words
{
  check "the game runs a mod" prints "hp 80, x 2" $NODE "$WORK/game/game-static.js" tests/ports/game/mods
  EMULATOR=$NODE suites tests/run build/ports/emscripten -- $chosen
}
