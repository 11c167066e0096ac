name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            tests: .ci/run && npm run test:hosts
          # The rest of the suite reads /proc and mounts file systems.
          - os: macos-latest
            tests: npm test -- test/engine/internals test/engine/lifecycle test/engine/landing test/engine/repositories test/hosts/lifecycle test/differential
          - os: windows-latest
            tests: npm run test:windows
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          # The compatibility tests take earlier releases from the history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm run lint
      - run: npm run typecheck
      - run: ${{ matrix.tests }}
