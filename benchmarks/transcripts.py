"""Two scripted agents that do real work on a file, and keep all that a model would have sent and received."""

import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from docpatch.commands.skill import SKILL


class WithDocpatch:
    """Is given the skill for every job, and runs the real command."""

    def __init__(self, path: Path) -> None:
        self.path = self._result = path
        self.transcript = [SKILL.read_text(encoding="utf-8")]

    def run(self, command: str, *arguments: str, given: dict | None = None) -> dict:
        words = [command, *([] if command == "schema" else [self.path.name]), *arguments]
        text = "" if given is None else json.dumps(given, ensure_ascii=False, separators=(",", ":"))
        output = subprocess.run(
            [sys.executable, "-m", "docpatch", *words],
            input=text.encode(),
            cwd=self.path.parent,
            capture_output=True,
        ).stdout.decode()
        self.transcript += [f"docpatch {' '.join(words)}" + (text and f" <<'E'\n{text}\nE"), output]
        if not (answer := json.loads(output))["ok"]:
            raise SystemExit(output)
        self._result = Path(answer.get("file", self._result))
        return answer

    def read_all(self, *arguments: str) -> dict:
        answer = page = self.run("inspect", *arguments)
        while "next" in page:
            page = self.run("inspect", *arguments, "--cursor", page["next"])
            answer["rows"] += page["rows"]
        return answer

    def apply(self, read: dict, *operations: dict, **envelope) -> dict:
        patch = {"revision": read["revision"], **envelope, "operations": operations}
        return self.run("apply", "--patch", "-", given=patch)

    def finish(self) -> Path:
        return self._result


class ByHand:
    """Unzips, reads only the parts needed, and edits them by exact replacement. It is given no instructions.

    With `excerpts` it does not even read those whole, but knows a search that prints just what it needs.
    """

    def __init__(self, path: Path, *, excerpts: bool) -> None:
        self.path, self._excerpts = path, excerpts
        self.parts: dict[str, bytes] = {}
        self.transcript: list[str] = []

    def unzip(self, inner: str = "") -> None:
        """The parts of an embedded file `inner` are named below it."""
        with zipfile.ZipFile(io.BytesIO(self.parts.pop(inner)) if inner else self.path) as archive:
            self.parts |= {f"{inner}/{name}".lstrip("/"): archive.read(name) for name in archive.namelist()}
        self.transcript.append(f"unzip -q {inner or self.path.name} -d x")

    def zip(self, inner: str = "") -> bytes:
        prefix, out = f"{inner}/".lstrip("/"), io.BytesIO()
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in [name for name in self.parts if name.startswith(prefix)]:
                archive.writestr(name.removeprefix(prefix), self.parts.pop(name))
        self.transcript.append(f"cd x && zip -qr ../{inner or self.path.name} .")
        return out.getvalue()

    def read(self, part: str, excerpt: str | None = None, *, again: bool = False) -> str:
        """`again` says that the part was read before, so that only a reader of excerpts needs to look."""
        text = self.parts[part].decode()
        if self._excerpts and excerpt:
            self.transcript += [f"grep -oP '{excerpt}' {part}", "\n".join(re.findall(excerpt, text))]
        elif not again:
            self.transcript += [f"cat {part}", text]
        return text

    def slide_with(self, words: str) -> str:
        found = [
            name
            for name in self.parts
            if name.startswith("ppt/slides/s") and words.encode() in self.parts[name]
        ]
        self.transcript += [f"grep -l '{words}' ppt/slides/*.xml", "\n".join(found)]
        return found[0]

    def replace(self, part: str, old: str, new: str) -> None:
        assert self.parts[part].count(old.encode()) == 1, (part, old)
        self.parts[part] = self.parts[part].replace(old.encode(), new.encode())
        self.transcript.append(f"edit {part}\n{old}\n{new}")

    def write(self, part: str, text: str) -> None:
        self.parts[part] = text.encode()
        self.transcript.append(f"write {part}\n{text}")

    def remove(self, *parts: str) -> None:
        for part in parts:
            del self.parts[part]
        self.transcript.append(f"rm {' '.join(parts)}")

    def finish(self) -> Path:
        if any(entry.startswith(("edit ", "write ")) for entry in self.transcript):
            self.path.write_bytes(self.zip())
        return self.path
