# shellcheck shell=bash
# Windows, built by mingw-w64 and run under Wine. The short run leaves out the static library, the
# inspector, zips and the arena, which take minutes to build.
# Packages: cmake ninja-build git dpkg-dev gcc-mingw-w64-x86-64-posix wine wine64
# Packages beyond the short run: g++-mingw-w64-x86-64-posix libz-mingw-w64-dev curl
source tests/ports/support/part.sh
source tests/ports/windows/libraries.sh

BUILD=$WORK/full
KINDS=(static shared)
LIBRARIES=(libffi lua5.4 yajl cmocka libmicrohttpd libzip ode qhull)
if [[ $SHORT ]]; then
  BUILD=$WORK/short
  KINDS=(shared)
  LIBRARIES=(libffi lua5.4 yajl cmocka)
fi
BIN=$BUILD/_deps/albedo-build/bin

# The overrides keep Wine from offering downloads, making menus and polling for joysticks.
export WINEPREFIX=$WORK/wine WINEDEBUG=-all WINEPATH="$BIN;$BUILD;$WINDOWS_PREFIX/bin"
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winebus.sys,winedbg.exe=' LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY LUA_PATH LUA_CPATH

# Without a server that stays, each program would wait for Wine to start.
start_wine() {
  mkdir -p "$WINEPREFIX"
  wineserver --kill || true
  wineserver --persistent
  wineboot
}

build() {
  local IFS=';' clang
  host_generator
  git_origin "$WORK/origin.git"
  clang=$(find /usr/lib/llvm-*/include -name clang-c | sort | tail -n 1)
  cmake -S tests/ports/windows -B "$BUILD" -G Ninja --toolchain "$TOOLCHAIN" \
    -DCMAKE_C_FLAGS='-Wall -Wextra -Werror' "-DFROM_GIT=file://$WORK/origin.git" \
    "-DALBEDO_HOST_GENERATOR=$GENERATOR" "-DKINDS=${KINDS[*]}" "-DSHORT=$SHORT" \
    "-DCLANG_INCLUDE_DIR=${clang%/*}" ${SHORT:+-DALBEDO_INSPECTOR=OFF}
  cmake --build "$BUILD" -- -k 0
}

in_new_folder() {
  local folder="$WORK/dossier d'été"
  rm -rf "$folder"
  mkdir "$folder"
  cd "$folder"
  "$@"
}

runs_a_mod() {
  cp -r "$ROOT/tests/ports/game/mods" modulés
  prints "hp 80, x 2" wine "$BUILD/game/game-$1.exe" modulés
}

runs_a_script() {
  cp "$ROOT/tests/ports/windows/script.lua" scénario.lua
  cp "$BUILD/engine.dll" .
  echo 'return "trouvé"' >accentué.lua
  prints "très bien, héros" wine "$BIN/albedo.exe" run scénario.lua héros
  prints '"Aurora"' wine "$BIN/albedo.exe" dump - <"navire é.bin"
  refuses "absent é.lua" wine "$BIN/albedo.exe" run "absent é.lua"
}

builds_a_module() {
  local header=$ROOT/tests/ports/windows/module/engine.h
  local build=(env CC="$HOST-gcc-posix" "$GENERATOR" build engine "$header" more.h --
    -I"$WINDOWS_PREFIX/include" "$BUILD/libengine.dll")
  echo 'int absent(void);' >more.h
  refuses "engine.dll needs lua" "${build[@]}"
  prints "no source or library supplies absent" "${build[@]}" -L"$WINDOWS_PREFIX/lib" -llua54
  prints "30.0	false" wine "$BIN/albedo.exe" run - <<<'local engine = require "engine"
    print(engine.weight_of(3), (pcall(function() engine.absent() end)))'
}

links_the_manifest() {
  cp -r "$ROOT/tests/ports/windows/manifest" 'R&D'
  cmake -S 'R&D' -B out -G Ninja --toolchain "$TOOLCHAIN" -DALBEDO_FOLDER="$ROOT"
  cmake --build out
  prints "code page 65001" wine out/page.exe
}

trap 'wineserver --kill' EXIT
start_wine >"$WORK/wine.log" 2>&1 &
require "Debian's libraries build" build_libraries "${LIBRARIES[@]}"
require "a game gets Albedo by FetchContent, and all builds with no warning" build
wait $! || { cat "$WORK/wine.log" && exit 1; }

check "albedo run binds a DLL, with its globals, from paths with accents" in_new_folder runs_a_script
check "albedo::utf8 builds in a folder whose name a shell would misread" in_new_folder links_the_manifest
check "albedo build makes a DLL" in_new_folder builds_a_module
for kind in "${KINDS[@]}"; do
  check "the game runs a mod with albedo::$kind" in_new_folder runs_a_mod "$kind"
  mapfile -t chosen <"$BUILD/$kind/suites"
  suites tests/run "$BUILD/$kind" -- "${chosen[@]}"
done

[[ $SHORT ]] || source tests/ports/windows/arena.sh
