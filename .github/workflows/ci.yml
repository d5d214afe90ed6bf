name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    env:
      CARGO_TERM_COLOR: always
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      # The SDKs are not cached: they are Qualcomm's, and are fetched from their source each time.
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run

  # The job's summary page shows what support the pull request gains and loses.
  support:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      - uses: Swatinem/rust-cache@v2
      - run: |
          git archive HEAD^1 specs | tar -x -C "$RUNNER_TEMP"
          cargo run --quiet --locked -- diff "$RUNNER_TEMP/specs" specs | tee "$GITHUB_STEP_SUMMARY"
        shell: bash
