# shellcheck shell=bash
# A Lua of another version, or with other number types, is refused.
# Packages: dpkg-dev
source tests/ports/support/part.sh

# Usage: gives_one_error TEXT FLAG...
gives_one_error() {
  local messages
  messages=$(cc -E -I. -Iinclude "${@:2}" bind/api/open.c 2>&1 >/dev/null) && return 1
  echo "$messages"
  [[ $messages == *"$1"* && $(grep -c 'error: ' <<<"$messages") == 1 ]]
}

# Usage: change_lua NAME FILE SED_SCRIPT
# Builds WORK/NAME/lua.a from Lua's source, with one file changed.
change_lua() {
  local folder=$WORK/$1
  [[ ! -f $folder/lua.a ]] || return 0
  rm -rf "$folder" && cp -R "$LUA_SOURCE" "$folder" && cd "$folder"
  sed -Ei "$3" "$2"
  cmp -s "$2" "$LUA_SOURCE/$2" && return 1
  LUA_SOURCE=. with_lua_library cc -c -w
  ar qcs lua.a ./*.o
}

# Usage: is_refused LIBRARY...
# The host and Albedo have the usual headers, so only the running Lua can tell.
is_refused() {
  cc -Iinclude -I"$LUA_SOURCE" tests/ports/other-lua/host.c build/ports/host/lib/libalbedo.a "$@" \
    -lffi -lm -o "$WORK/host"
  prints "3 of 3 refused" "$WORK/host"
}

require "Lua's source unpacks" lua_source
require "Albedo builds" make_in host lib

require "Lua 5.3's headers unpack" debian_unpack lua5.3 "$(dpkg --print-architecture)" liblua5.3-dev
check "they are one #error" gives_one_error "Albedo needs Lua 5.4 or 5.5" \
  -I"$CACHE"/lua5.3/usr/include/{lua5.3,"$(cc -dumpmachine)"}
check "a Lua that calls itself 5.6 builds" change_lua later lua.h 's/(LUA_VERSION_NUM\s+)504/\1506/'
check "it is one #error" gives_one_error "Albedo needs Lua 5.4 or 5.5" -I"$WORK/later"
check "it is refused when it runs" is_refused "$WORK/later/lua.a"

for change in LUA_32BITS:1 LUA_FLOAT_DEFAULT:LUA_FLOAT_FLOAT LUA_INT_DEFAULT:LUA_INT_INT; do
  name=${change%:*}
  check "a Lua with $change builds" change_lua "$name" luaconf.h "s/^(#define $name)\\s.*/\\1 ${change#*:}/"
  check "its headers are one #error" gives_one_error "64-bit integers and doubles" -I"$WORK/$name"
  check "it is refused when it runs" is_refused "$WORK/$name/lua.a"
done
