name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A Linux bundle needs the glibc that built it, and this container has 2.35.
          - {os: ubuntu-latest, container: "ubuntu:22.04"}
          - {os: windows-latest}
          - {os: macos-latest}
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 60
    env:
      PYTHON: python
      UV_PYTHON_PREFERENCE: only-system
    steps:
      - name: Prepare the container
        if: matrix.container
        run: |
          apt-get update
          # The system's Python brings the libraries that the newer one needs.
          DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
            ca-certificates git lsb-release python3
          # The runner's own copies of Python need a newer glibc, so an empty cache is used.
          mkdir /opt/tools
          echo "AGENT_TOOLSDIRECTORY=/opt/tools" >> "$GITHUB_ENV"
          echo "LANG=C.UTF-8" >> "$GITHUB_ENV"
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Check that the tag is the project's version
        if: github.ref_type == 'tag'
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml
      - name: Run the tests, build the bundle and start it
        run: bash .ci/run
        env:
          PYTEST_ADDOPTS: --all
      - name: Make the installer, and try it
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $PSNativeCommandUseErrorActionPreference = $true
          choco install nsis --yes --no-progress
          & "${env:ProgramFiles(x86)}\NSIS\makensis.exe" resources\packaging\neurochalk.nsi
          Start-Process dist\Neurochalk-Setup.exe /S -Wait
          & "$env:LOCALAPPDATA\Programs\Neurochalk\neurochalk-cli.exe" run resources\data\iris.csv
      - name: Pack it, keeping links and permissions
        working-directory: dist
        run: |
          mkdir downloads
          case "$RUNNER_OS" in
            Windows) 7z a downloads/Neurochalk-Windows.zip Neurochalk; mv Neurochalk-Setup.exe downloads ;;
            macOS) tar czf downloads/Neurochalk-macOS.tar.gz Neurochalk.app ;;
            Linux) tar czf downloads/Neurochalk-Linux.tar.gz Neurochalk; mv ./*.whl downloads ;;
          esac
          cp Neurochalk/_internal/versions.txt "downloads/versions-$RUNNER_OS.txt"
      - uses: actions/upload-artifact@v6
        with:
          name: Neurochalk-${{ runner.os }}
          path: dist/downloads
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v7
        with:
          path: downloads
          merge-multiple: true
      - name: Attach the downloads to the release
        run: |
          tag=$GITHUB_REF_NAME
          awk -v version="${tag#v}" '/^## / { inside = $2 == version; next } inside' CHANGELOG.md > notes.md
          gh release view "$tag" || gh release create "$tag" --verify-tag --title "Neurochalk ${tag#v}" --notes-file notes.md
          gh release upload "$tag" downloads/* --clobber
