# shellcheck shell=bash
# The Bullet sample under the sanitizers, which takes too long for `./bootstrap test`.
# Packages: @test
source tests/ports/support/part.sh

export BULLET_SANITIZED=1 SUITE_TIMEOUT=1800
suites make_in bullet SANITIZE=1 check ONLY=tests/spec/samples/bullet_spec.lua
