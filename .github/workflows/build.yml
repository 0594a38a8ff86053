# NOT YET RUN. This file has only been checked by actionlint. Nobody has built Albedo with MSVC or
# on a Mac, so those two jobs may fail without failing the workflow. See docs/platforms.md.
name: build (not yet run)

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: ./bootstrap test
      - run: ./bootstrap ports cmake

  windows-mingw:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ./bootstrap ports windows

  # The generator has never run on Windows or macOS, so this program describes its types by hand.
  windows-msvc:
    runs-on: windows-latest
    continue-on-error: true
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: vcpkg install --triplet x64-windows-static-md lua libffi xxhash
      - name: Build
        run: |
          cmake -S tests/ports/game -B out -DFROM_FOLDER="$GITHUB_WORKSPACE" -DBY_HAND=ON \
            -DCMAKE_PREFIX_PATH="$VCPKG_INSTALLATION_ROOT/installed/x64-windows-static-md"
          cmake --build out --config Release
      - run: out/Release/game-static.exe tests/ports/game/mods | grep "hp 80, x 2"

  macos:
    runs-on: macos-latest
    continue-on-error: true
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: brew install lua@5.4 xxhash
      - name: Build
        run: |
          cmake -S tests/ports/game -B out -DFROM_FOLDER="$GITHUB_WORKSPACE" -DBY_HAND=ON \
            -DCMAKE_PREFIX_PATH="$(brew --prefix lua@5.4)"
          cmake --build out
      - run: out/game-static tests/ports/game/mods | grep "hp 80, x 2"
