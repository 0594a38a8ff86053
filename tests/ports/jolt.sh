# shellcheck shell=bash
# The Jolt sample, on conda-forge's Jolt. It needs a processor with AVX2.
# Packages: g++
source tests/ports/support/part.sh

export PATH=$ROOT/build/ports/host/bin:$PATH

build_module() {
  make_in host gen cli sandbox
  cp samples/jolt/*.{hpp,lua,sh} "$WORK"
  cd "$WORK"
  sh build.sh "$CACHE/jolt-5.5" -O0
}

# After a quarter of a second the ball has fallen about g t^2 / 2 from 2 m. It ends on its radius.
ball_drops() {
  cd "$WORK"
  albedo run simulation.lua | tee heights
  awk 'function near(a, b, within) { return (a - b) ^ 2 < within ^ 2 }
    { line[NR] = $0 }
    END { exit !(near(line[1], 1.69, 0.03) && near(line[12], 0.5, 1e-4) && line[13] == "asleep") }' heights
}

# Usage: scenes_give TOTALS PATH
scenes_give() { cd "$WORK" && prints "$1" albedo test "$ROOT/$2" --engine engine.lua; }

require "Jolt installs" conda_forge jolt-5.5 jolt-physics=5.5
require "its headers give a module" build_module
check "the sample has at most 30 lines of C++" test "$(cat samples/jolt/*.hpp | wc -l)" -le 30
check "a ball drops on a floor, and comes to rest" ball_drops
check "the sample scenes pass, or are skipped" scenes_give "40 passed, 0 failed" samples/scenes
check "the adapter does all that it lists" scenes_give "3 passed, 0 failed" \
  tests/fixtures/adapters/abilities.lua
