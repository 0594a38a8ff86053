# shellcheck shell=bash
# Builds Debian's source packages for Windows, each once, and installs them in WINDOWS_PREFIX.

HOST=x86_64-w64-mingw32
TOOLCHAIN=$ROOT/tests/ports/windows/toolchain.cmake
export WINDOWS_PREFIX=$CACHE/windows

configure_and_install() {
  ./configure --host=$HOST --prefix="$WINDOWS_PREFIX" --disable-{shared,dependency-tracking} "$@"
  make -j"$JOBS" install
}

cmake_and_install() {
  cmake -S . -B built -G Ninja --toolchain "$TOOLCHAIN" --install-prefix "$WINDOWS_PREFIX" "$@"
  cmake --build built --target install
}

archive() {
  $CC "$CFLAGS" -c "${@:2}"
  $HOST-ar rcs "$WINDOWS_PREFIX/lib/lib$1.a" ./*.o
}

install_headers() { install -D -m 644 -t "$WINDOWS_PREFIX/include/$1" "${@:2}"; }

# Lua is a DLL, so that a program and its modules share it.
build_lua5.4() {
  cd src || return
  rm lua.c luac.c
  $CC "$CFLAGS" -DLUA_BUILD_AS_DLL -shared ./*.c -o "$WINDOWS_PREFIX/bin/lua54.dll" \
    -Wl,--out-implib,"$WINDOWS_PREFIX/lib/liblua54.dll.a"
  install_headers . lua.h luaconf.h lualib.h lauxlib.h
}

build_libffi() { configure_and_install --disable-{docs,multi-os-directory}; }

build_yajl() {
  install_headers yajl src/api/yajl_{common,gen,parse}.h
  archive yajl -I"$WINDOWS_PREFIX/include" src/yajl{,_alloc,_buf,_encode,_lex,_parser}.c
}

build_cmocka() { cmake_and_install -DWITH_EXAMPLES=OFF -DCMAKE_SHARED_LINKER_FLAGS=-static; }

build_libmicrohttpd() {
  configure_and_install --disable-{doc,examples,curl,https,bauth,dauth,postprocessor,httpupgrade}
}

build_libzip() {
  cmake_and_install -DBUILD_{TOOLS,REGRESS,EXAMPLES,DOC}=OFF \
    -DENABLE_{GNUTLS,MBEDTLS,OPENSSL,WINDOWS_CRYPTO,BZIP2,LZMA,ZSTD}=OFF
  cp "/usr/$HOST/lib/zlib1.dll" "$WINDOWS_PREFIX/bin"
}

build_ode() {
  sed -i 's/<Windows.h>/<windows.h>/' ode/src/threading_pool_win.cpp
  cmake_and_install -DODE_DOUBLE_PRECISION=ON -DODE_WITH_LIBCCD=ON -DODE_WITH_{DEMOS,TESTS}=OFF \
    -DCMAKE_SHARED_LINKER_FLAGS=-static
}

build_qhull() {
  archive qhull_r src/libqhull_r/*.c
  install_headers libqhull_r src/libqhull_r/*.h
}

build_lua-filesystem() {
  $CC "$CFLAGS" -shared src/lfs.c -I"$WINDOWS_PREFIX/include" -L"$WINDOWS_PREFIX/lib" -llua54 \
    -o "$WINDOWS_PREFIX/bin/lfs.dll"
}

# Other parts share the source, so it is built in a copy.
build_copy() {
  export CC=$HOST-gcc-posix CFLAGS=-O1 CXXFLAGS=-O0
  cp -a "$CACHE/source-$1/source" .
  cd source || return
  "build_$1"
}

# A `configure` script uses one core, so the packages are built side by side.
build_libraries() {
  local package builds=()
  mkdir -p "$WINDOWS_PREFIX"/{bin,lib}
  install_headers . /usr/include/xxhash.h
  for package; do
    debian_source "$package"
    cached "windows-$package" build_copy "$package" &
    builds+=($!)
  done
  for package in "${builds[@]}"; do wait "$package"; done
}
