name: Bundles

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Check, build and try the bundle
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Build the bundle
        if: runner.os != 'Linux'
        run: |
          pip install uv
          uv run --group bundle pyinstaller --noconfirm resources/packaging/neurochalk.spec
      - name: Pack it, keeping links and permissions
        working-directory: dist
        run: |
          case "$RUNNER_OS" in
            Windows) 7z a ../Neurochalk-Windows.zip Neurochalk ;;
            macOS) tar czf ../Neurochalk-macOS.tar.gz Neurochalk.app ;;
            *) tar czf ../Neurochalk-Linux.tar.gz Neurochalk ;;
          esac
      - uses: actions/upload-artifact@v4
        with:
          name: Neurochalk-${{ runner.os }}
          path: Neurochalk-*
