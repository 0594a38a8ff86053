# shellcheck shell=bash
# Binding, the inspector and the limits of mods, on the Lua, libffi, libmicrohttpd and C library of
# Debian 13.
# Packages: libcmocka-dev
source tests/ports/support/part.sh

SYSTEM=$CACHE/debian-13
LIBRARIES=$SYSTEM/usr/lib/$(cc -dumpmachine)

RELEASE=trixie require "its libraries unpack" debian_unpack debian-13 "$(dpkg --print-architecture)" \
  liblua5.4-0 liblua5.4-dev libffi8 libmicrohttpd12t64 libyajl2 libcmocka0

loader=("$LIBRARIES"/ld-linux*.so.* --library-path "$LIBRARIES")
# Some tests ask Lua's headers which release they run on.
EMULATOR=${loader[*]} suites make_in debian13 CPPFLAGS="-I$SYSTEM/usr/include/lua5.4" check \
  ONLY="$(suites_in tests/unit/{bind,inspect} tests/unit/mods/jail*)"
check "they have used its Lua" prints "$LIBRARIES/liblua5.4" "${loader[@]}" --list \
  build/ports/debian13/tests/unit/bind/host_test
