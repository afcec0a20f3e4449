name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  validate:
    uses: ./.github/workflows/validate.yml

  release:
    needs: [test, validate]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag is the manifest's version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version custom_components/own_words/manifest.json)"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: sudo apt-get update -q && sudo apt-get install -q -y ffmpeg
      - run: scripts/package
      - run: gh release create "$GITHUB_REF_NAME" dist/own_words.zip --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
