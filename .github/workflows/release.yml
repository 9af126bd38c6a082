name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: cargo xtask dist
      - name: Check that the binary has the tag's version and writes a dump
        run: |
          test "$(target/dist/clreport --version)" = "clreport ${GITHUB_REF_NAME#v}"
          target/dist/clreport collect -o -
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: target/dist

  # GitHub has no 32-bit runner, so this one is cross-compiled, and checked under QEMU.
  build-armv7:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: cargo xtask dist --target armv7-unknown-linux-gnueabihf
      - name: Check that the binary has the tag's version and reads a dump
        run: |
          export QEMU_LD_PREFIX=/usr/arm-linux-gnueabihf
          test "$(qemu-arm target/dist/clreport --version)" = "clreport ${GITHUB_REF_NAME#v}"
          qemu-arm target/dist/clreport check --require cl_khr_fp64 static/samples/nvidia-h100.json
      - uses: actions/upload-artifact@v7
        with:
          name: armv7
          path: target/dist

  publish:
    needs: [build, build-armv7]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: built
      - name: Gather one copy of each file, with checksums
        run: |
          mkdir release
          cp built/*/*.tar.gz built/windows-2025/clreport.exe built/ubuntu-24.04/{*.crate,*.html} release
          cd release
          sha256sum -- * > ../SHA256SUMS
      - name: Draft the release
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes release/* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
