"""Sets up `.venv`, applies the example patch to a copy of the example contract, and prints the receipt."""

import shutil
import subprocess
import sys

from environment import ROOT, prepare

if __name__ == "__main__":
    folder = ROOT / "build" / "demo"
    folder.mkdir(parents=True, exist_ok=True)
    contract = shutil.copyfile(ROOT / "examples" / "contract.docx", folder / "contract.docx")
    patch = ROOT / "examples" / "patch.json"
    command = [prepare(), "-m", "docpatch", "apply", contract, "--patch", patch, "--restart-from-baseline"]
    sys.exit(subprocess.run(command, check=False).returncode)
