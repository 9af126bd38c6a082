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
      - uses: actions/cache@v4
        with:
          path: ~/.cache/clreport/tools
          key: tools-bookworm-${{ hashFiles('xtask/src/tools.rs') }}
      - run: bash .ci/run
