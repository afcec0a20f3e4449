name: Validate

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    # The rules change without any change here.
    - cron: "17 4 * * 1"
  workflow_call:

permissions:
  contents: read

jobs:
  hassfest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # hassfest would take the demo's house for a second integration.
      - run: rm -r scripts
      - uses: home-assistant/actions/hassfest@master

  hacs:
    runs-on: ubuntu-latest
    steps:
      - uses: hacs/action@main
        with:
          category: integration
