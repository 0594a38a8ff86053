# shellcheck shell=bash
# Builds and runs for another processor, with Debian's cross compiler and its unpacked libraries.

# Usage: use_target ARCHITECTURE
# Sets `triplet`, `system` and the array `emulator`, and points pkg-config at that system.
use_target() {
  system=$CACHE/debian-$1
  case $1 in
    i386) triplet=i686-linux-gnu multiarch=i386-linux-gnu ;;
    arm64) triplet=aarch64-linux-gnu multiarch=$triplet ;;
    armhf) triplet=arm-linux-gnueabihf multiarch=$triplet ;;
  esac
  local libraries=$system/lib/$multiarch:$system/usr/lib/$multiarch
  cross_cflags="-isystem $system/usr/include/$multiarch -idirafter $system/usr/include"
  cross_ldflags="-L$system/usr/lib/$multiarch -Wl,-rpath-link,$libraries"
  if [[ $1 == i386 ]]; then
    # This machine runs it, given the loader.
    cross_ldflags+=" -Wl,--dynamic-linker,$system/lib/$multiarch/ld-linux.so.2"
    emulator=(env "LD_LIBRARY_PATH=$libraries")
  else
    emulator=("qemu-${triplet%%-*}" -L "$system" -E "LD_LIBRARY_PATH=$libraries")
  fi
}

# Usage: install_target ARCHITECTURE
install_target() {
  debian_unpack "debian-$1" "$1" liblua5.4-{0,dev} libffi{8,-dev} libxxhash{0,-dev} libcmocka{0,-dev} \
    libyajl{2,-dev} libmicrohttpd{12,-dev} libzip{4,-dev} libode{8,-dev} libqhull{-r8.0,-dev}
  host_generator
}

# Usage: cross_make ARCHITECTURE ARGUMENT...
cross_make() {
  use_target "$1"
  PKG_CONFIG_SYSROOT_DIR=$system PKG_CONFIG_LIBDIR=$system/usr/lib/$multiarch/pkgconfig \
    EMULATOR=${emulator[*]} make_in "$1" CC="$triplet-gcc" AR="$triplet-ar" WERROR=1 \
    CPPFLAGS="$cross_cflags" LDFLAGS="$cross_ldflags" HOST_GENERATOR="$GENERATOR" "${@:2}"
}

# Usage: test_target ARCHITECTURE PATH...
test_target() {
  require "its libraries unpack" install_target "$1"
  suites cross_make "$1" check ONLY="$(suites_in "${@:2}")"
}
