"""Sets up `.venv` and runs the tests. Arguments go to pytest."""

import os
import subprocess
import sys

from environment import ROOT, prepare

if __name__ == "__main__":
    # Tests start many processes, and each would otherwise compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    workers = (os.cpu_count() or 1) + 1  # At any time, one is waiting for the disk or another program.
    command = [
        prepare("test"),
        "-m",
        "pytest",
        f"--numprocesses={workers}",
        "--dist=worksteal",
        *sys.argv[1:],
    ]
    sys.exit(subprocess.run(command, cwd=ROOT, check=False).returncode)
