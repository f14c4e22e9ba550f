# Only the checks of .ci/run have been run so far, and not through this file.
# The full job needs the corpus of real files at DOCPATCH_CORPUS; see CONTRIBUTING.md.
name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  full:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python scripts/test.py
