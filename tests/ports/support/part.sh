# shellcheck shell=bash
# Each part of the ports starts by reading this file. It runs in the checkout's root, and has:
#   ROOT    the checkout
#   WORK    its own folder, which is kept so that the next run builds only what changed
#   CACHE   a folder outside the checkout, for downloads and what is built from them
#   SHORT   not empty in CI's short run
set -euo pipefail

ROOT=$PWD
WORK=$ROOT/build/ports/$PORT
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/albedo/ports
export SHORT=${PORTS_SHORT:-}
export CMAKE_BUILD_PARALLEL_LEVEL=$JOBS
mkdir -p "$WORK" "$CACHE"

# ---- Checks ----

# Usage: count PASSED FAILED [SKIPPED]
count() { echo "$1 $2 ${3:-0}" >>"$PORTS_TOTALS"; }

# Runs a command or a function, which ends at its first failing step. Sets `status` and `output`.
attempt() {
  set +e
  output=$(set -e && "$@" 2>&1)
  status=$?
  set -e
}

# Usage: check TITLE COMMAND...
# One test. Its output is shown only if it fails.
check() {
  local title=$1 start=$SECONDS
  shift
  attempt "$@"
  if ((status == 0)); then
    echo "ok    $PORT: $title ($((SECONDS - start)) s)"
    count 1 0
  else
    echo "FAIL  $PORT: $title"
    tail -n 60 <<<"$output" | sed 's/^/      /'
    count 0 1
  fi
}

# As `check`, for a step that the rest of the part needs.
require() {
  check "$@"
  ((status == 0)) || exit 0
}

# Usage: suites COMMAND...
# Runs something that ends with its own totals, such as `make check`, and adds them.
suites() {
  local totals='^([0-9]+) passed, ([0-9]+) failed(, ([0-9]+) skipped)?$' line
  attempt "$@"
  line=$(grep -aE "$totals" <<<"$output" | tail -n 1) || true
  grep -avE "$totals|^ok |^  [A-Z]+ +build/" <<<"$output" || true
  if [[ $line =~ $totals ]] && ((status == 0 || BASH_REMATCH[2] > 0)); then
    echo "$( ((status == 0)) && echo "ok  " || echo FAIL)  $PORT: suites, of which $line"
    count "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}" "${BASH_REMATCH[4]}"
  else
    echo "FAIL  $PORT: the suites did not run"
    count 0 1
  fi
}

# Usage: prints TEXT COMMAND...
# Succeeds if the command does, and its output holds the text.
prints() {
  local text=$1 printed
  shift
  printed=$("$@" 2>&1) || { echo "$printed" && return 1; }
  [[ $printed == *"$text"* ]] || { printf 'Expected "%s" in:\n%s\n' "$text" "$printed" && return 1; }
}

# Usage: refuses TEXT COMMAND...
# Succeeds if the command fails, and its output holds the text.
refuses() {
  local text=$1 printed
  shift
  ! printed=$("$@" 2>&1) || { printf 'This should have failed: %s\n' "$*" && return 1; }
  [[ $printed == *"$text"* ]] || { printf 'Expected "%s" in:\n%s\n' "$text" "$printed" && return 1; }
}

# ---- What parts need ----

# Usage: cached NAME COMMAND...
# Runs the command in the empty folder CACHE/NAME, unless it has succeeded there before.
cached() {
  local folder=$CACHE/$1
  shift
  (
    flock 9
    [[ ! -e $folder.done ]] || exit 0
    rm -rf "$folder"
    mkdir -p "$folder"
    cd "$folder"
    "$@" 9>&-
    touch "$folder.done"
  ) 9>"$folder.lock"
}

# Usage: conda_forge NAME PACKAGE...
# Installs packages of conda-forge in CACHE/NAME.
conda_forge() {
  command -v micromamba >/dev/null || { echo "Put micromamba on PATH, to install ${*:2}." && return 1; }
  cached "$1" create_environment "${@:2}"
}

create_environment() {
  local folder=$PWD
  cd ..
  rmdir "$folder"
  micromamba create --yes --quiet --prefix "$folder" --override-channels -c conda-forge "$@"
}

# The address and the name of the Debian release that this machine installs from, or of RELEASE.
debian_release() {
  # shellcheck disable=SC2016 # these are apt's own variables
  apt-get indextargets --format '$(REPO_URI) '"${RELEASE:-\$(CODENAME)}" 'Label: Debian' | sort -u | sed -n 1p
}

# Usage: private_apt KIND ARGUMENT...
# Runs apt-get with lists of its own, so that the machine's packages and settings stay as they are.
# KIND is `source` or a Debian architecture.
private_apt() {
  local kind=$1 state=$CACHE/apt-$1${RELEASE:-} line="deb [arch=$1]"
  shift
  local options=(-qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o Dir::State::Status=/dev/null
    -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none)
  if [[ $kind == source ]]; then
    line=deb-src
  else
    options+=(-o "APT::Architecture=$kind" -o "APT::Architectures=$kind")
  fi
  mkdir -p "$state/lists/partial"
  echo "$line $(debian_release) main" >"$state/sources.list"
  apt-get "${options[@]}" update
  apt-get "${options[@]}" "$@"
}

# Usage: debian_source PACKAGE
# Unpacks the package's source as CACHE/source-PACKAGE/source. It needs dpkg-dev.
debian_source() { cached "source-$1" unpack_source "$1"; }

unpack_source() {
  private_apt source source --download-only "$1"
  dpkg-source --no-check --extract ./*.dsc source
}

# Unpacks Lua 5.4's source in LUA_SOURCE. Debian's changes to it need one more header.
export LUA_SOURCE=$CACHE/source-lua5.4/source/src
lua_source() {
  debian_source lua5.4
  [[ -f $LUA_SOURCE/lua5.4-deb-multiarch.h ]] ||
    echo "#define DEB_HOST_MULTIARCH \"$(cc -dumpmachine)\"" >"$LUA_SOURCE/lua5.4-deb-multiarch.h"
}

# Usage: with_lua_library COMMAND...
# Runs a compiler, with the C files of Lua's library as its last arguments.
with_lua_library() { find "$LUA_SOURCE" -name '*.c' ! -name lua.c ! -name luac.c -exec "$@" {} +; }

# Usage: debian_unpack NAME ARCHITECTURE PACKAGE...
# Unpacks packages of any architecture in CACHE/NAME, and installs nothing. What they depend on
# comes too, except for those named *-dev.
debian_unpack() { cached "$1" unpack_packages "${@:2}"; }

unpack_packages() {
  local package alone=() whole=()
  for package in "${@:2}"; do
    if [[ $package == *-dev ]]; then alone+=("$package"); else whole+=("$package"); fi
  done
  ((${#alone[@]} == 0)) || private_apt "$1" download "${alone[@]}"
  private_apt "$1" -o "Dir::Cache::Archives=$PWD" -o Debug::NoLocking=true install --download-only \
    --no-install-recommends "${whole[@]}"
  for package in ./*.deb; do dpkg-deb --extract "$package" .; done
  rm ./*.deb
}

# Usage: make_in NAME ARGUMENT...
# Runs make with the build folder build/ports/NAME. It does not optimize, which is quickest overall.
make_in() { make --keep-going -j"$JOBS" JOBS="$JOBS" BUILD="build/ports/$1" CFLAGS='-O0 -g1' "${@:2}"; }

# Builds the generator for this machine as GENERATOR, once for all parts.
export GENERATOR=$ROOT/build/ports/host/libexec/albedo/albedo-gen
host_generator() { make_in host gen; }

# Usage: suites_in PATH...
# Prints the suites under these paths on one line, or those that match the pattern PORTS_ONLY. The
# specs of installing are left out, since they make builds of their own.
suites_in() {
  find "$@" -name '*_test.c' -o -name '*_spec.lua' | grep -v ^tests/spec/install/ |
    grep -E "${PORTS_ONLY:-.}" | sort | xargs
}

# Usage: git_origin FOLDER
# Makes FOLDER a git repository whose branch `main` has the working tree's source.
git_origin() {
  local git=(git --git-dir "$1" --work-tree "$ROOT" -c user.name=Test -c user.email=test@example.invalid)
  [[ -d $1 ]] || git init --quiet --bare --initial-branch main "$1"
  "${git[@]}" add --all
  "${git[@]}" commit --quiet --allow-empty --message Snapshot
}
