"""Makes `.venv` in the checkout, with docpatch installed in it, using nothing but Python."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / ".venv"
PYTHON = FOLDER / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def prepare(extras: str = "") -> Path:
    """The environment's Python. It installs again only when `pyproject.toml` has changed."""
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is what an older Python would meet first)
        sys.exit("docpatch needs Python 3.11 or later.")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()[:12]
    stamp = FOLDER / f"installed-{extras}-{wanted}"
    if not stamp.exists():
        print(f"Installing into {FOLDER}", file=sys.stderr)
        venv.create(FOLDER, with_pip=True)
        project = f".[{extras}]" if extras else "."
        install = [
            PYTHON,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--disable-pip-version-check",
            "--editable",
            project,
        ]
        subprocess.run(install, cwd=ROOT, check=True, stdout=sys.stderr)
        stamp.touch()
    return PYTHON


if __name__ == "__main__":
    prepare(*sys.argv[1:])
