"""`skill`: installs the instructions that teach an agent the command line."""

from pathlib import Path
from typing import Annotated

from docpatch.commands.declaration import Option
from docpatch.commands.options import Overwrite
from docpatch.commands.source import Answer, ok
from docpatch.store import files
from docpatch.store.failures import writing

SKILL = Path(__file__).parents[1] / "skill" / "SKILL.md"


def install(
    out: Annotated[str, Option("the skill's folder, such as .claude/skills/docpatch", "DIR")],
    *,
    overwrite: Overwrite = False,
) -> Answer:
    """Install SKILL.md, which teaches an agent these commands."""
    path, text = files.resolve(Path(out).expanduser()) / SKILL.name, SKILL.read_bytes()
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        if not (files.is_file(path) and path.read_bytes() == text):
            files.write_output(path, text, overwrite=overwrite)
    return ok({"file": str(path)})
