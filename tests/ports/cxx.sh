# shellcheck shell=bash
# Bullet and Box2D with no rules, under each compiler and libclang; and C++ from CMake.
# Packages: g++ clang cmake ninja-build libbullet-dev libbox2d-dev
source tests/ports/support/part.sh

unpack_libclang_19() {
  private_apt "$(dpkg --print-architecture)" download libclang-19-dev libclang1-19 libllvm19 \
    libclang-common-19-dev
  for package in ./*.deb; do dpkg-deb --extract "$package" . && rm "$package"; done
}

build_with_libclang_19() {
  cached libclang-19 unpack_libclang_19
  LD_LIBRARY_PATH=$LIBCLANG_19 make_in libclang-19 LLVM_PREFIX="$CACHE/libclang-19/usr/lib/llvm-19" gen
}

# Usage: binds GENERATOR COMPILER NAME ARGUMENT...
binds() {
  local folder=$WORK/$3
  rm -rf "$folder"
  CXX=$2 "$1" build "$3" --lang c++ -o "$folder" "${@:4}" -O0
  (cd "$folder" && "$ROOT/build/ports/host/bin/albedo" run "$ROOT/tests/ports/cxx/$3.lua")
  lua5.4 tests/ports/cxx/count.lua "$folder/$3.report.json"
}

# Usage: libraries TITLE GENERATOR COMPILER
libraries() {
  check "Box2D, by $1 and $3" binds "$2" "$3" box2d box2d/box2d.h -- -lbox2d
  [[ $SHORT ]] ||
    check "Bullet, by $1 and $3" binds "$2" "$3" bullet btBulletDynamicsCommon.h --pkg bullet --
}

builds_with_cmake() {
  cmake -S tests/ports/cxx -B "$WORK/cmake" -G Ninja -DCMAKE_PREFIX_PATH="$ROOT/build/ports/host"
  cmake --build "$WORK/cmake"
  prints "4.5" "$WORK/cmake/game"
}

reads_hpp_as_c() {
  cmake -S tests/ports/cxx/only_c -B "$WORK/only_c" -G Ninja -DCMAKE_PREFIX_PATH="$ROOT/build/ports/host"
  cmake --build "$WORK/only_c"
  prints " U sum" nm "$WORK/only_c/libgame.a"
}

require "Albedo builds" make_in host lib gen cli
check "albedo_generate takes C++" builds_with_cmake
check "in a project of C, it reads a .hpp as C" reads_hpp_as_c
libraries "the system's libclang" "$GENERATOR" clang++
[[ -z $SHORT ]] || exit 0
libraries "the system's libclang" "$GENERATOR" g++

LIBCLANG_19=$CACHE/libclang-19/usr/lib/$(cc -print-multiarch)
require "the generator builds with libclang 19" build_with_libclang_19
for compiler in g++ clang++; do
  LD_LIBRARY_PATH=$LIBCLANG_19 libraries "libclang 19" \
    "$ROOT/build/ports/libclang-19/libexec/albedo/albedo-gen" "$compiler"
done
