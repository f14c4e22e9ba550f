#!/usr/bin/env bash
# Runs tests with the lowest version of each dependency that pyproject.toml allows. Arguments go to pytest.
# It needs the lint extra in .venv, for uv.
set -euo pipefail
cd "$(dirname "$0")/.."

uv=(.venv/bin/python -m uv --quiet)
folder=.venv-lowest
rm -rf "$folder"
"${uv[@]}" venv --python .venv/bin/python "$folder"
"${uv[@]}" pip compile --python "$folder" --resolution lowest-direct --only-binary :all: pyproject.toml \
  >"$folder/lowest.txt"
"${uv[@]}" pip install --python "$folder" --constraints "$folder/lowest.txt" --editable '.[test]'
unset PYTHONDONTWRITEBYTECODE
"$folder/bin/python" -m pytest --numprocesses=auto --dist=worksteal "$@"
