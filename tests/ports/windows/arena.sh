# shellcheck shell=bash
# The arena under Wine, beside the arena on Linux. windows.sh reads this file.

LINUX_ARENA=$ROOT/build/ports/host/bin/arena

arena() { "$ROOT/tests/ports/windows/under-wine" "$BIN/arena" "$@"; }

# With no frame played, the hash is that of what was loaded. A second save shows the mods' state.
loads_a_game_from_linux() {
  local format hash
  cp -r "$ROOT/samples/arena/mods" modulés
  for format in bin json; do
    hash=$("$LINUX_ARENA" --frames 600 --mods modulés --save "été.$format" | grep '^hash: ')
    prints "$hash" arena --frames 0 --mods modulés --load "été.$format" --save "retour.$format"
    cmp "été.$format" "retour.$format"
    arena --frames 120 --mods modulés --load "été.$format" --save "suite.$format" >played
    if grep '^mod ' played; then return 1; fi
    hash=$(grep '^hash: ' played)
    prints "$hash" "$LINUX_ARENA" --frames 0 --mods modulés --load "suite.$format"
  done
}

writes_a_replay() {
  build_libraries lua-filesystem
  export LUA_PATH='/usr/share/lua/5.4/?.lua' LUA_CPATH="$WINDOWS_PREFIX/bin/?.dll"
  prints "frames: 60" arena --frames 60 --replay rejoué.html
  grep -q '"hero"' rejoué.html
}

await() {
  for _ in {1..600}; do
    if grep -q "$1" log; then return; fi
    sleep 0.1
  done
  echo "The arena never printed '$1':" && cat log && return 1
}

# Its own time limit ends the game, should a step fail.
changes_as_it_runs() {
  local url
  cp -r "$ROOT/samples/arena/mods" modulés
  cp "$BIN/../lib/arena/game.dll" "jeu été.dll"
  timeout 120 wine "$BIN/arena.exe" --inspect --mods modulés --library "jeu été.dll" &>log &
  await '#token='
  url=$(grep -o 'http://127.0.0.1:[0-9]*/#token=[0-9a-f]*' log)
  prints '"Entity"' curl --silent --noproxy '*' -H "Authorization: Bearer ${url#*=}" "${url%#*}api/types"
  echo '-- changed' >>modulés/moon/init.lua
  await 'mod moon reloaded'
  x86_64-w64-mingw32-strip --strip-debug "jeu été.dll"
  await 'library reloaded'
  kill -INT $!
  await '^frames: '
  wait $!
  [[ $(echo jeu*) == "jeu été.dll" ]]
}

require "the arena builds on Linux" make -j"$JOBS" BUILD=build/ports/host CFLAGS='-O0 -g1' arena
check "the arena loads a game saved on Linux, with its mods" in_new_folder loads_a_game_from_linux
check "the arena writes a replay" in_new_folder writes_a_replay
check "the arena serves its inspector, and reloads a mod and its DLL" in_new_folder changes_as_it_runs
