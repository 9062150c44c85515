name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    name: All checks, WebKitGTK, Node ${{ matrix.node }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24, 26]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
          check-latest: true
          cache: npm
      # It installs the npm and system packages itself.
      - run: .ci/run

  matrix:
    name: The full matrix of tests
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      - run: TEST_ALL=1 npm test

  safari:
    name: Browser tests, Safari
    runs-on: macos-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          cache: npm
      - run: sudo safaridriver --enable
      - run: npm run build
      - run: node bin/mcp-browser.js doctor
        env:
          MCP_BROWSER_HOME: ${{ runner.temp }}/mcp-browser
      - run: node bin/mcp-browser.js doctor --deep
        id: deep
        env:
          MCP_BROWSER_HOME: ${{ runner.temp }}/mcp-browser
      # A difference fails the job, and the tests then show what it breaks.
      - run: npm test -- test/browser
        if: ${{ !cancelled() && steps.deep.outcome != 'skipped' }}
