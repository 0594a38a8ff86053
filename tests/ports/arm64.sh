# shellcheck shell=bash
# The unit suites on 64-bit ARM, under qemu.
# Packages: gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
source tests/ports/support/part.sh
source tests/ports/support/cross.sh

test_target arm64 tests/unit
