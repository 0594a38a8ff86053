# shellcheck shell=bash
# The unit suites that handle numbers, on 32-bit ARM under qemu. Its `long double` is a `double`, as
# under MSVC.
# Packages: gcc-arm-linux-gnueabihf libc6-dev-armhf-cross qemu-user
source tests/ports/support/part.sh
source tests/ports/support/cross.sh

test_target armhf tests/unit/{bind,object,registry,serial} tests/unit/inspect/edit_test.c
