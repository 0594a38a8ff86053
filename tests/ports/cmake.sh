# shellcheck shell=bash
# Albedo inside another CMake project.
# Packages: cmake ninja-build git
source tests/ports/support/part.sh

configure() {
  cmake -S "$1" -B "$WORK/$2" -G Ninja -DCMAKE_C_FLAGS='-Wall -Wextra -Werror' \
    -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON "${@:3}"
}

fetch_and_build() {
  git_origin "$WORK/origin.git"
  configure tests/ports/game fetched "-DFROM_GIT=file://$WORK/origin.git" '-DKINDS=static;shared'
  cmake --build "$WORK/fetched"
}

require "a game gets it by FetchContent, with no pkg-config" fetch_and_build
for kind in static shared; do
  check "albedo::$kind runs a mod" prints "hp 80, x 2" "$WORK/fetched/game-$kind" tests/ports/game/mods
done
