# shellcheck shell=bash
# `luarocks make` installs the module and the command.
# Packages: luarocks
source tests/ports/support/part.sh

TREE=$WORK/tree
rocks() { luarocks --lua-version 5.4 --tree "$TREE" "$@"; }

install_rock() {
  rm -rf "$TREE"
  MAKEFLAGS=-j$JOBS rocks make CFLAGS='-O0 -g1'
}

build_a_module() {
  echo 'static inline int twice(int x) { return 2 * x; }' >m.h
  albedo build m m.h -- -DALB_NO_INSTALL_PATH
  prints 42 lua5.4 -e 'print(require "m".twice(21))'
}

leaves_nothing() {
  rocks remove albedo
  ! find "$TREE" -type f -ipath '*/tree/*albedo*' | grep .
}

check "the rockspec is sound" luarocks lint albedo-dev-1.rockspec
require "it installs" install_rock
eval "$(rocks path)"
cd "$WORK"
check "stock Lua finds the module" prints 3 lua5.4 -e 'print(#require "albedo".array("int", 3))'
check "the command builds a module" build_a_module
check "the command runs a scene" prints "ok 1" albedo test --tap "$ROOT/samples/scenes/flight.lua"
check "luarocks removes it" leaves_nothing
