#!/usr/bin/env bash
# Runs a Windows build of Python under Wine, with this checkout importable. Arguments go to Python:
#   bash scripts/wine.sh -m pytest tests/store
# It needs Wine, binutils, micromamba and the lint extra (for uv), and keeps about 1 GB in DOCPATCH_WINE_DIR.
set -euo pipefail
cd "$(dirname "$0")/.."

folder=${DOCPATCH_WINE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/docpatch-wine}
packages=$folder/python/Lib/site-packages
export WINEPREFIX=$folder/prefix WINEDEBUG=-all LC_ALL=C.UTF-8
# Wine would otherwise offer to download .NET and a browser, open a debugger, and add to the desktop's menus.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winedbg.exe=;winemenubuilder.exe='
unset PYTHONDONTWRITEBYTECODE

stamp=$folder/installed-$(cat pyproject.toml scripts/wine.sh | sha256sum | cut -c-12)
if [ ! -e "$stamp" ]; then
  echo "Installing into $folder" >&2
  mkdir -p "$folder"
  rm -rf "$folder/python" "$WINEPREFIX" "$folder"/installed-*
  # Later Pythons call system functions that Wine 8 lacks.
  micromamba create --yes --quiet --platform win-64 --prefix "$folder/python" \
    --override-channels --channel conda-forge python=3.11 >/dev/null
  .venv/bin/python -m uv pip install --quiet --only-binary :all: --target "$packages" \
    --python-platform x86_64-pc-windows-msvc --python-version 3.11 --requirements pyproject.toml --extra test
  {
    wineboot --init
    wine winecfg -v win10
    wine reg add 'HKCU\Software\Wine\Drivers' /v Graphics /d null /f  # Windows open without a screen.
    wineserver --wait
  } </dev/null >/dev/null 2>&1
  # Extensions written in Rust take random numbers from a library that Wine 8 lacks. This one forwards the call.
  printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$folder/random.def"
  ld -m i386pep --shared --entry 0 "$folder/random.def" \
    -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll"
  touch "$stamp"
fi
echo "Z:$PWD/src" >"$packages/docpatch.pth"

# Wine's services start first and apart, or they would inherit the pipe below and hold it open.
{ wineserver --persistent=20 || true; wine cmd /c exit; } </dev/null >/dev/null 2>&1
# Debian's Wine cannot start a process whose heap Linux has put, by chance, at an address that Windows reserves.
# So addresses are not randomised, where the container allows that.
launch=(setarch --addr-no-randomize wine)
setarch --addr-no-randomize true 2>/dev/null || launch=(wine)
# Under Wine 8, Python can write to a pipe but not to a redirected file.
"${launch[@]}" "$folder/python/python.exe" "$@" </dev/null 2>&1 | cat
