"""What the host that started the server allows. No tool argument can widen it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from docpatch.commands.declaration import Option
from docpatch.commands.options import Approvals, MaxBytes, MaxChars, Reopen, RequireQa, Risks
from docpatch.errors import DocpatchError
from docpatch.package.long_paths import is_inside, usable
from docpatch.protocol.page import USUAL, Page
from docpatch.store.files import resolve
from docpatch.store.layout import STORE_FOLDER, DocumentPaths, original_of

_NO_ROOT = (
    "The server was started in the home folder or the disk's root, so it serves no folder. "
    "Its host must start it with --root DIR."
)


class Policy(NamedTuple):
    """The options of `docpatch mcp`."""

    roots: Annotated[
        Sequence[Path],
        Option("a folder to serve (default: this one); repeatable", "DIR", flag="--root", several="repeated"),
    ] = ()
    toolset: Annotated[Literal["standard", "docx"], Option("ten tools, or the named Word tools")] = "standard"
    read_only: Annotated[bool, Option("write nothing")] = False
    grant: Annotated[str | None, Option("a JSON file that limits every patch", "G")] = None
    allow_risks: Risks = ()
    approve: Approvals = ()
    allow_overwrite: Annotated[bool, Option("let an agent replace existing files")] = False
    allow_accept: Annotated[bool, Option("let an agent accept a candidate")] = False
    allow_discard: Annotated[bool, Option("let an agent discard a candidate")] = False
    allow_any_revision: Annotated[bool, Option('take patches with "revision":"any"')] = False
    reopen: Reopen = False
    require_qa: RequireQa = False
    max_chars: MaxChars = USUAL
    max_bytes: MaxBytes = 32_000  # Codex cuts the middle out of more than about 40,000.

    @property
    def page(self) -> Page:
        return Page(max_chars=self.max_chars, max_bytes=self.max_bytes)

    @staticmethod
    def require(is_allowed: bool, flag: str, what: str) -> None:
        if not is_allowed:
            message = f"{what} is the person's to do, unless this server's host starts it with {flag}."
            raise DocpatchError("NOT_GRANTED", message)

    def path(self, name: str) -> Path:
        """An absolute path inside the roots. A relative one starts from the first root that has it."""
        if not self.roots:
            raise DocpatchError("NOT_GRANTED", _NO_ROOT)
        # Merely resolving the path of a share would contact its host.
        is_share = re.match(r"[\\/]{2}", name) and not any(is_inside(Path(name), r) for r in self.roots)
        if is_share or not name or re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", name):
            raise DocpatchError("INVALID_REQUEST", "Name a file by its path under the server's folders.")
        paths = [usable(root / name) for root in self.roots]
        path = next(filter(os.path.lexists, paths), paths[0])
        self._require_inside(name, path)
        return path

    def document(self, name: str) -> Path:
        """The path of a document whose other versions and store also lie inside the roots."""
        path = self.path(name)
        layout = DocumentPaths(path)
        for other in (*layout.paths.values(), layout.audit_folder, layout.backup_folder, layout.sidecar):
            self._require_inside(name, other)
        return path

    def output(self, name: str) -> Path:
        """The path of a new file, which may not be named like a version or one of the store's records."""
        path = self.document(name)
        real = Path(str(resolve(path)).lower())
        root = max((r for r in self.roots if is_inside(resolve(path), r)), key=lambda r: len(r.parts))
        inner = real.parts[len(root.parts) :]
        if original_of(real) != real or any(part.startswith(STORE_FOLDER) for part in inner):
            raise DocpatchError(
                "NOT_GRANTED", f"The name {name} is kept for versions and records. Choose another."
            )
        return path

    def _require_inside(self, name: str, path: Path) -> None:
        if not any(is_inside(resolve(path), root) for root in self.roots):
            message = f"{name} lies, or leads, outside the server's folders."
            raise DocpatchError("NOT_GRANTED", message, roots=[str(root) for root in self.roots])


def roots_of(given: Sequence[str]) -> list[Path]:
    """The folders to serve: by default the working folder, unless that is the home folder or the disk's root."""
    roots = [resolve(Path(folder).expanduser()) for folder in given]
    for root in roots:
        if not root.is_dir():
            raise DocpatchError("FILE_NOT_FOUND", f"There is no folder {root}. Check --root.")
    here = resolve(Path.cwd())
    return roots or ([] if here in (resolve(Path.home()), here.parent) else [here])
