name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  ORT_DISABLE_TELEMETRY: '1'
  HF_HUB_CACHE: ${{ github.workspace }}/.cache/models

jobs:
  server:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v6
        with:
          python-version: '3.12'
      - uses: actions/cache@v4
        with:
          path: .cache/models
          key: models-server-${{ runner.os }}
      - if: runner.os == 'Linux'
        name: Install strace, GNU parallel and a WebGPU adapter that needs no GPU
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends strace parallel libvulkan1 mesa-vulkan-drivers
      - if: runner.os == 'macOS'
        run: brew install parallel
      - run: node scripts/install.mjs
      - run: npm run test:server

  desktop:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        # The oldest version that package.json allows, and the newest.
        vscode: [1.96.0, stable]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    env:
      UQG_VSCODE: ${{ matrix.vscode }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - uses: actions/cache@v4
        with:
          path: .cache/models
          key: models-desktop-${{ runner.os }}
      - run: node scripts/install.mjs
      - if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum npm run test:editor -- test/editor/host.editor.ts
      - if: runner.os != 'Linux'
        run: npm run test:editor -- test/editor/host.editor.ts
