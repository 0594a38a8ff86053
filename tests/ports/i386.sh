# shellcheck shell=bash
# The unit suites on 32-bit x86, and a cross build by CMake.
# Packages: gcc-i686-linux-gnu libc6-dev-i386-cross cmake ninja-build
source tests/ports/support/part.sh
source tests/ports/support/cross.sh

test_target i386 tests/unit

# Nothing names a generator here, so CMake builds one for this machine.
cross_build_game() {
  use_target i386
  cmake -S tests/ports/game -B "$WORK/game" -G Ninja -DFROM_FOLDER="$ROOT" -DCMAKE_SYSTEM_NAME=Linux \
    -DCMAKE_C_COMPILER="$triplet-gcc" -DCMAKE_FIND_ROOT_PATH="$system" \
    -DCMAKE_LIBRARY_ARCHITECTURE="$multiarch" -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY}=ONLY \
    -DCMAKE_C_FLAGS="$cross_cflags" -DCMAKE_EXE_LINKER_FLAGS="$cross_ldflags" -DALBEDO_INSPECTOR=OFF
  cmake --build "$WORK/game"
  prints "hp 80, x 2" "${emulator[@]}" "$WORK/game/game-static" tests/ports/game/mods
}

check "a cross build by CMake makes its own generator, and runs a mod" cross_build_game
