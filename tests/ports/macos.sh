# shellcheck shell=bash
# Compiles and links for macOS on arm64, with the system's headers that zig has. Nothing is run.
# Packages: cmake ninja-build dpkg-dev
source tests/ports/support/part.sh

PREFIX=$CACHE/macos
export PATH=$ROOT/tests/ports/macos:$CACHE/zig/bin:$PATH ZIG_GLOBAL_CACHE_DIR=$CACHE/zig-cache

# The headers of the optional libraries are the same on every system.
build_libraries() {
  mkdir include lib
  cp -r /usr/include/{xxhash.h,microhttpd.h,zip.h,zipconf.h,yajl} "$LUA_SOURCE"/{lua*.h,lauxlib.h} include
  with_lua_library macos-cc -DLUA_USE_MACOSX -c
  macos-ar rcs lib/liblua.a ./*.o
  cp -a "$CACHE/source-libffi/source" libffi
  cd libffi
  # LLVM's assembler refuses this version's directives for unwinding.
  gcc_cv_as_cfi_pseudo_op=no ./configure --host=aarch64-apple-darwin --prefix="$PREFIX" \
    CC=macos-cc AR=macos-ar RANLIB=true --disable-{shared,dependency-tracking,docs,multi-os-directory}
  make -j"$JOBS" install
}

install_libraries() {
  conda_forge zig zig=0.15
  lua_source
  debian_source libffi
  cached macos build_libraries
  host_generator
}

build() {
  cmake -S tests/ports/game -B "$WORK" -G Ninja --toolchain "$ROOT/tests/ports/macos/toolchain.cmake" \
    -DCMAKE_FIND_ROOT_PATH="$PREFIX" -DCMAKE_C_FLAGS='-Wall -Wextra -Werror' -DFROM_FOLDER="$ROOT" \
    -DALBEDO_HOST_GENERATOR="$GENERATOR" -DKINDS='static;shared' -DALBEDO_LINK_LIBRARIES=OFF
  cmake --build "$WORK" --target all albedo_command -- -k 0
}

compile_generator() {
  local clang
  clang=$(find /usr/lib/llvm-*/include -name clang-c | sort | tail -n 1)
  find reflect/gen -name '*.c' ! -path '*/windows/*' ! -path '*/dwarf/*' -print0 |
    xargs -0 -n 1 -P "$JOBS" macos-cc -std=c11 -Wall -Wextra -Werror -I. -Iinclude \
      -isystem "$PREFIX/include" -isystem "${clang%/*}" -c -o "$WORK/generator.o"
}

require "zig installs, and builds Lua and libffi" install_libraries
check "a game and the command link" build
check "the generator compiles" compile_generator
