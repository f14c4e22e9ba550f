"""`skill`: installs the instructions that teach an agent the command line."""

from pathlib import Path

from docpatch.commands.source import Answer, ok
from docpatch.store import files
from docpatch.store.failures import writing

SKILL = Path(__file__).parents[1] / "skill" / "SKILL.md"


def install(out: str, *, overwrite: bool = False) -> Answer:
    """Write SKILL.md into a folder. One that was changed there is kept, unless `overwrite`."""
    path, text = files.resolve(Path(out).expanduser()) / SKILL.name, SKILL.read_bytes()
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not (files.is_file(path) and path.read_bytes() == text):
            files.write_output(path, text, overwrite=overwrite)
    return ok({"file": str(path)})
