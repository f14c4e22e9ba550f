"""A template, opened and searched once, from which any number of verified files are made."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from docpatch.compose.templates import blanks, fill_operations
from docpatch.compose.templates.matcher import Pair
from docpatch.compose.templates.values import Values
from docpatch.engine import files, pipeline
from docpatch.engine.runner import Host
from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package import content_types
from docpatch.package.kinds import MAIN_TYPES
from docpatch.package.package import Package
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model
from docpatch.protocol.operation import Operation
from docpatch.protocol.patch import Envelope, Patch

_DIRECT = Envelope(track=False, operations=[])
_FAMILIES = ((".docx", ".dotx"), (".docm", ".dotm"), (".pptx", ".potx", ".ppsx"), (".pptm", ".potm", ".ppsm"))


class Setup(NamedTuple):
    """All that another process needs to open the same template."""

    data: bytes
    folders: Sequence[Path]
    """Where the pictures that values name may lie."""
    allowed_risks: Sequence[str]
    check: Callable[[Model, bytes], None] | None = None
    """Given the template and a filled file, it raises if that file must not be written."""


class Filled(NamedTuple):
    data: bytes
    sha256: str
    warnings: list[str]


class Template:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self._host = Host(setup.allowed_risks, files.Folders(setup.folders))
        self.model = open_model(Package(setup.data, editable=True))
        self.blanks, self.left = blanks.survey(self.model)
        self._base = self.model.package.as_opened()

    @property
    def extensions(self) -> tuple[str, ...]:
        """What its files can be saved as, a plain document first."""
        return next(family for family in _FAMILIES if self._base.extension in family)

    def saved_as(self, extension: str) -> "Template":
        """Office refuses a file whose extension does not fit the type that it states inside."""
        extension = extension.lower()
        if extension == self._base.extension:
            return self
        if extension not in self.extensions:
            message = f"This template makes {' or '.join(self.extensions)} files. End the output's name so."
            raise DocpatchError("INVALID_REQUEST", message)
        proven = self._run([_Retype(extension=extension)])
        proven.run.edit.confirm(
            proven.verdict.changed == [content_types.PART], "only the file's type changed"
        )
        assert isinstance(proven.result, bytes)
        return Template(self.setup._replace(data=proven.result))

    def fill(self, record: Mapping[str, Any]) -> Filled:
        find = partial(blanks.again, self.model, self.blanks)
        pairs: list[Pair] = []
        operations: list[Operation] = [
            fill_operations.FillFields(find=find, values=Values(record), pairs=pairs)
        ]
        if any(blank.kind == "control" for blank in self.blanks):
            operations.append(fill_operations.FillControls(pairs=pairs))
        proven = self._run(operations)
        assert isinstance(proven.result, bytes)
        if self.setup.check is not None:
            self.setup.check(self.model, proven.result)
        prompts = [
            f'No value for the control "{name}", which still shows its prompt.'
            for name in fill_operations.unfilled(pairs)
        ]
        return Filled(proven.result, proven.sha256, prompts + proven.run.edit.warnings)

    def _run(self, operations: list[Operation]) -> pipeline.Verified:
        package = self._base.as_opened()
        try:
            return pipeline.run_and_verify(package, Patch(_DIRECT, operations), self._host, base=self._base)
        except DocpatchError as error:
            error.details.pop("operation_index", None)
            raise


class _Retype(Operation, tag="retype", kw_only=True):
    risk = "low"

    extension: str

    def run(self, edit: Edit) -> None:
        edit.steps.set_content_type(edit.package.main, MAIN_TYPES[self.extension])
