name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    # The tests use Debian 12's four drivers and its browsers.
    container:
      image: rust:1-bookworm
      # An init process reaps what the tests kill, and browsers need more than Docker's shared memory.
      options: --init --shm-size 1g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - name: Let git read a checkout that another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v5
        with:
          path: ~/.cache/clreport/tools
          key: tools-bookworm-${{ hashFiles('xtask/src/tools.rs') }}
      - name: Name the compiler, since builds by another are of no use
        id: rust
        run: echo "version=$(rustc --version | cut -d ' ' -f 2)" >> "$GITHUB_OUTPUT"
      - uses: actions/cache@v5
        with:
          path: |
            /usr/local/cargo/registry
            target/*
            !target/tmp
          key: build-${{ steps.rust.outputs.version }}-${{ hashFiles('Cargo.lock') }}
          restore-keys: build-${{ steps.rust.outputs.version }}-
      - run: bash .ci/run
        env:
          # Incremental builds would double the size of the cache.
          CARGO_INCREMENTAL: "0"
