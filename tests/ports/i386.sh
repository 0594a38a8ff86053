# shellcheck shell=bash
# The unit suites on 32-bit x86.
# Packages: gcc-i686-linux-gnu libc6-dev-i386-cross
source tests/ports/support/part.sh
source tests/ports/support/cross.sh

test_target i386 tests/unit
