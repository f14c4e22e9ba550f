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
from docpatch.package import media_metadata
from docpatch.package.kinds import MAIN_TYPES
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.privacy import properties
from docpatch.protocol.claims import NewPart
from docpatch.protocol.edit import Edit
from docpatch.protocol.model import Model
from docpatch.protocol.operation import Operation
from docpatch.protocol.patch import Envelope, Patch
from docpatch.qa.finding import TEMPLATE_FIELD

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
        """The template from which files with this extension are made."""
        extension = extension.lower()
        if extension not in self.extensions:
            message = f"This template makes {' or '.join(self.extensions)} files. End the output's name so."
            raise DocpatchError("INVALID_REQUEST", message)
        pictures = media_metadata.cleaned_parts(self._base)
        if extension == self._base.extension and not pictures and not _unasked(self.model.package):
            return self
        proven = self._run([_Prepare(extension=extension, pictures=pictures)])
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


class _Prepare(Operation, tag="prepare", kw_only=True):
    """Gives a template the type that its files' extension asks for, and removes what it would bring unasked."""

    risk = "low"

    extension: str
    pictures: dict[str, bytes]
    """Without their metadata."""

    def run(self, edit: Edit) -> None:
        if self.extension != edit.package.extension:
            edit.steps.set_content_type(edit.package.main, MAIN_TYPES[self.extension])
        with edit.steps.supporting():
            edit.steps.remove(*_unasked(edit.package))
            for part, data in self.pictures.items():
                edit.steps.write_part(NewPart(part, data))


def _unasked(package: Package) -> list[Element]:
    """The template's custom properties, but for those that the data fills."""
    return [own.element for own in properties.unshown(package) if not TEMPLATE_FIELD.search(own.value)]
