# shellcheck shell=bash
# The suites on a Lua that aborts when its API is misused.
# Packages: @test dpkg-dev
source tests/ports/support/part.sh

# It stands in for the system's library and interpreter, so it has their names and symbol versions.
build_lua() {
  with_lua_library cc -O1 -g -fPIC -shared -DLUA_USE_LINUX -DLUA_USE_APICHECK -DLUA_COMPAT_5_3 \
    -Wl,-soname,liblua5.4.so.0,--version-script,"$LUA_SOURCE/../debian/version-script" \
    -Wl,--no-as-needed -lm -ldl -o liblua5.4.so.0
  cc -DLUA_USE_LINUX "$LUA_SOURCE/lua.c" liblua5.4.so.0 -Wl,-rpath,"$PWD" -o lua5.4
}

install_lua() {
  lua_source
  cached lua-apicheck build_lua
}

require "it builds" install_lua
export PATH=$CACHE/lua-apicheck:$PATH LD_LIBRARY_PATH=$CACHE/lua-apicheck

suites make_in host check ONLY="$(suites_in tests/unit tests/spec)"
check "the command has used that Lua" prints "$CACHE/lua-apicheck/" ldd build/ports/host/bin/albedo
