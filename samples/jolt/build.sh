#!/bin/sh
# Usage: sh build.sh PREFIX [FLAG...]
# Builds jolt.so against conda-forge's jolt-physics 5.5, which is installed in PREFIX. Jolt's classes
# change with its definitions, so these are the ones in PREFIX/lib/cmake/Jolt/JoltConfig.cmake. The
# library has no RTTI.
set -eu
prefix=$1
shift
exec albedo build jolt Jolt/Jolt.h jolt.hpp --rules rules.lua -- -std=c++17 -I"$prefix/include" \
  -DNDEBUG -DJPH_SHARED_LIBRARY -DJPH_CROSS_PLATFORM_DETERMINISTIC -DJPH_OBJECT_STREAM \
  -mavx2 -mbmi -mpopcnt -mlzcnt -mf16c -mfpmath=sse -pthread -fno-rtti -fno-exceptions \
  -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" -lJolt "$@"
