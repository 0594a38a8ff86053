# shellcheck shell=bash
# The suites on conda-forge's Lua 5.5.
# Packages: libcmocka-dev libstb-dev lua-socket
# Packages beyond the short run: @test
source tests/ports/support/part.sh

LUA=$CACHE/lua5.5

# Lua 5.5 does not let a loop assign to its first variable, which busted and Penlight still do.
copy_lua_modules() {
  local folder=$LUA/share/lua/5.5 file
  mkdir -p "$folder"
  cp -RL /usr/share/lua/5.4/. "$folder"
  for file in "$folder"/pl/*.lua "$folder"/busted/modules/files/*.lua; do
    "$LUA/bin/luac" -p "$file" 2>/dev/null ||
      sed -Ei 's/^\s*for (\w+)[ ,].*\bdo\s*$/& local \1 = \1/' "$file"
  done
}

# Each module becomes a library that holds the adapter, and depends on the renamed original.
adapt_c_modules() {
  local from to=$LUA/lib/lua/5.5 module original names
  from=/usr/lib/$(cc -dumpmachine)/lua/5.4
  cc -c -fPIC -I"$LUA/include" tests/ports/lua55/adapter.c -o "$WORK/adapter.o"
  names=$(nm --defined-only "$WORK/adapter.o" | sed -n 's/.* L54//p' | paste -sd '|')
  for module in lfs lpeg luv lxp socket/core mime/core system/core term/core; do
    original=$to/$module.original
    mkdir -p "$(dirname "$original")"
    LC_ALL=C sed -E "s/lua($names)\\x00/L54\\1\\x00/g" "$from/$module.so" >"$original"
    ln -sf "$original" "$to/$(objdump -p "$original" | awk '$1 == "SONAME" { print $2 }')"
    cc -shared "$WORK/adapter.o" -Wl,--no-as-needed "$original" -Wl,-rpath,"$to" -o "$to/$module.so"
  done
}

# Gives the interpreter and the library the names that Debian would.
install_lua() {
  conda_forge lua5.5 lua=5.5
  copy_lua_modules
  adapt_c_modules
  mkdir -p "$WORK/lua"
  ln -sf "$LUA/bin/lua" "$WORK/lua/lua5.5"
  mkdir -p "$LUA/only-lua"
  ln -sf "$LUA"/lib/liblua.so* "$LUA"/include/l*.h{,pp} "$LUA/only-lua"
  printf '%s\n' 'Name: Lua' 'Description: Lua' 'Version: 5.5' "Cflags: -I$LUA/only-lua" \
    "Libs: -L$LUA/only-lua -Wl,-rpath,$LUA/only-lua -llua" >"$WORK/lua/lua5.5.pc"
  # conda-forge has no Lua that is compiled as C++, so the suite of such a host gets this one.
  ln -sf lua5.5.pc "$WORK/lua/lua5.5-c++.pc"
}

require "it installs" install_lua
export PATH=$WORK/lua:$PATH PKG_CONFIG_PATH=$WORK/lua

if [[ $SHORT ]]; then
  chosen=$(suites_in tests/unit/bind tests/unit/mods/{jail*,save*} tests/spec/{cli,saving} \
    tests/spec/bind/stock_lua_spec.lua tests/spec/mods_spec.lua)
else
  chosen=$(suites_in tests/unit tests/spec)
fi
suites make_in lua55 LUA_PKG=lua5.5 WERROR=1 check ONLY="$chosen"
check "the command is Lua 5.5" prints "(Lua 5.5." "$WORK/bin/albedo" --version
