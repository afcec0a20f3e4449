name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        # Tests on real recordings are skipped: the recordings are not in the repository.
        command: [scripts/test, scripts/demo --check, scripts/package --check]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/own_words/model
          key: model-${{ hashFiles('custom_components/own_words/model_files.py') }}
      - run: ${{ matrix.command }}
