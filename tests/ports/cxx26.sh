# shellcheck shell=bash
# C++26's reflection in place of the generator, with conda-forge's GCC 16.
# Packages: g++ libglm-dev
source tests/ports/support/part.sh

GCC=$CACHE/gcc16
ALBEDO=$ROOT/build/ports/host/bin/albedo

install_compiler() { conda_forge gcc16 gxx_linux-64=16; }

# Usage: reflected NAME SOURCE...
# Builds NAME.so in the current folder. This compiler must not see the system's C library.
reflected() {
  mkdir -p "$WORK/include"
  ln -sfn /usr/include/glm "$WORK/include/glm"
  # shellcheck disable=SC2046 # one word for each flag
  cc -c -fPIC -I"$ROOT/include" $(pkg-config --cflags lua5.4) -DALB_NO_INSTALL_PATH \
    -DALB_ENTRY_OPEN="luaopen_$1" -DALB_ENTRY_DESCRIPTOR="$1_reflect" \
    "$ROOT/bind/entry/module_entry.c" -o entry.o
  "$GCC/bin/x86_64-conda-linux-gnu-g++" -std=c++26 -freflection -Wall -Wextra -Werror -shared -fPIC \
    -I"$ROOT/include" -isystem "$WORK/include" -I. "${@:2}" entry.o -Wl,-rpath,"$GCC/lib" -o "$1.so"
}

zoo() {
  cd "$WORK"
  reflected zoo "$ROOT/tests/ports/cxx26/zoo.cpp"
  prints "the zoo is whole" "$ALBEDO" run "$ROOT/tests/ports/cxx26/zoo.lua"
}

# tests/spec/docs/tutorials_spec.lua runs the same scenes and script through the generator.
walker() {
  rm -rf "$WORK/walker"
  "$ALBEDO" new cpp "$WORK/walker"
  cd "$WORK/walker"
  reflected walker "$ROOT/tests/ports/cxx26/walker.cpp" walker.cpp
  prints "3 passed, 0 failed" "$ALBEDO" test scenes --engine engine.lua
  sed -n '/^-- jump.lua/,/^```/p' "$ROOT/docs/tutorials/scripting.md" | sed '$d' >jump.lua
  prints $'Ada is in the air\nAda lands\nat x = 2.0\ttrue' "$ALBEDO" run jump.lua
}

require "GCC 16 installs" install_compiler
require "the command builds" make_in host lib cli sandbox
check "each kind of declaration works" zoo
check "the tutorial's engine passes its scenes" walker
check "an older compiler is told what it lacks" refuses "use GCC 16" \
  c++ -fsyntax-only -Iinclude -xc++ include/albedo/cxx26.h
