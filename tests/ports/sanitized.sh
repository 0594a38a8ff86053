# shellcheck shell=bash
# Under the sanitizers, the suites that `./bootstrap test` runs only in the plain build.
# Packages: @test
source tests/ports/support/part.sh

suites make_in sanitized SANITIZE=1 check ONLY="$(grep ^tests/ tests/plain-suites | xargs)"
