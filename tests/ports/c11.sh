# shellcheck shell=bash
# The library, the public headers and generated code need no GNU extension.
# Packages: clang tcc libcmocka-dev
source tests/ports/support/part.sh

includes=(-Iinclude -I. -Itests/ports/c11 -isystem /usr/include/lua5.4)
strict=(-std=c11 -pedantic-errors -Wall -Wextra -Werror)

# This clang says that it is neither gcc nor clang, and we then look for what only those have.
plain=(clang "${strict[@]}" -fgnuc-version=0 -U__clang__ -U__clang_major__
  -DXXH_VECTOR=0 # the vector types of xxhash need one of those compilers
  -Wno-builtin-macro-redefined -Wno-literal-range) # glibc then spells infinity as 1e10000f
extensions='\b(__(attribute|typeof|asm|extension|alignof|auto_type|int128|builtin_\w+|restrict|inline)(__)?|typeof)\b|#pragma (GCC|weak)'

# Prints the lines that came from the checkout, not from a system header or one of its macros.
own_lines() {
  "${plain[@]}" "${includes[@]}" -E "$@" |
    awk '/^# [0-9]+ "/ { is_own = $3 !~ /^"(\/usr|<)/; file = $3; next } is_own { print file ": " $0 }' |
    sed -E 's/"([^"\\]|\\.)*"/""/2g; s/__builtin_(offsetof|va_\w+)//g'
}

is_plain() {
  "${plain[@]}" "${includes[@]}" -fsyntax-only "$@"
  ! own_lines "$@" | grep -E "$extensions"
}

is_pedantic() { gcc "${strict[@]}" "${includes[@]}" -fsyntax-only "$@"; }

generate() {
  host_generator
  "$GENERATOR" gen shapes tests/ports/c11/shapes.h --rules tests/ports/c11/rules.lua -o "$WORK"
  for fixture in bind/host serial/saving mods/dungeon; do
    "$GENERATOR" gen "${fixture#*/}" "tests/fixtures/$fixture"/*.h -o "$WORK" -- -I.
  done
  for header in include/albedo/*.h; do
    [[ $header == *cxx* ]] || echo "#include <${header#include/}>"
  done >"$WORK/headers.c"
  echo 'static __attribute__((unused)) int planted;' >"$WORK/planted.c"
}

# Usage: compile_and_run LIBRARY MAIN DESCRIPTOR ARGUMENT COMPILER...
# gcc links, since tcc cannot link its objects that have thread-local storage.
compile_and_run() {
  "${@:5}" "${includes[@]}" -c "$2" -o "$WORK/main.o" &&
    "${@:5}" "${includes[@]}" -c "$3" -o "$WORK/descriptor.o" &&
    cc "$WORK"/{main,descriptor}.o "$1" "/usr/lib/$(cc -dumpmachine)/tcc/libtcc1.a" -no-pie -z noexecstack \
      -llua5.4 -lffi -lm -o "$WORK/host" && "$WORK/host" "$4"
}

# Usage: binds LIBRARY COMPILER...
binds() {
  prints "all is bound" compile_and_run "$1" tests/ports/c11/host.c "$WORK/shapes_reflect.c" \
    tests/ports/c11/shapes.lua "${@:2}"
  prints "hp 80, x 2" compile_and_run "$1" tests/ports/game/{main.c,described.c,mods} "${@:2}"
}

# tcc has no thread-local storage, so gcc compiles reflect/os/.
build_with_tcc() {
  rm -rf "$WORK/tcc" && mkdir "$WORK/tcc"
  local file
  for file in "${library[@]}" build/ports/host/generated/inspect/files.c; do
    local compiler=(tcc -std=c11 -Wall -Werror -Itests/ports/c11/tcc)
    [[ $file != reflect/os/* ]] || compiler=(cc -std=c11)
    "${compiler[@]}" "${includes[@]}" -c "$file" -o "$WORK/tcc/${file//\//-}.o"
  done
  ar qcs "$WORK/tcc/libalbedo.a" "$WORK"/tcc/*.o
}

# shellcheck disable=SC2016 # the variable is make's
read -ra library < <(make --eval 'print: ; @echo $(LIB_SOURCES)' print)
require "the generator writes its files" generate
require "Albedo builds" make_in host lib
written=("$WORK"/*_reflect.c "$WORK/headers.c" bind/entry/module_entry.c tests/ports/game/described.c)

check "the search finds a planted extension" refuses planted is_plain "$WORK/planted.c"
check "gcc -pedantic-errors takes the library" is_pedantic "${library[@]}"
check "gcc -pedantic-errors takes the headers and generated code" is_pedantic "${written[@]}"
check "the library uses no extension" is_plain "${library[@]}"
check "nor do the headers and generated code" is_plain "${written[@]}"
check "generated and described code then run" binds build/ports/host/lib/libalbedo.a "${plain[@]}"

require "tcc compiles the library" build_with_tcc
check "tcc compiles the headers and generated code" tcc -std=c11 -Wall -Werror "${includes[@]}" -r \
  "${written[@]}" -o "$WORK/written.o"
check "they run together" binds "$WORK/tcc/libalbedo.a" tcc
