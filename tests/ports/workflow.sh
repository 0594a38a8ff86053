# shellcheck shell=bash
# The workflow for GitHub Actions, which can only be read here.
# Packages: shellcheck
source tests/ports/support/part.sh

require "actionlint installs" conda_forge actionlint actionlint
actionlint=$CACHE/actionlint/bin/actionlint

check "actionlint accepts the workflow" "$actionlint" .github/workflows/*.yml
sed 's/runs-on:/runs-at:/' .github/workflows/build.yml >"$WORK/wrong.yml"
check "actionlint finds a planted fault" refuses runs-at "$actionlint" "$WORK/wrong.yml"
