"""Packages within a package: a chart's workbook, an embedded document or deck."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package import limits
from docpatch.package.binary_text import DEEPEST_PACKAGE
from docpatch.package.package import Package
from docpatch.protocol.edit import Edit
from docpatch.protocol.steps import Steps
from docpatch.protocol.unused_parts import Sweeper
from docpatch.text.model import FormatModel


def package_in(package: Package, part: str, depth: int, *, editable: bool = False) -> Package | None:
    """The package that a part is, if it is one. `depth` is that of `package`."""
    if (package.types.of(part) or "").startswith(("image/", "video/", "audio/")):
        return None
    if (data := package.read(part)).startswith(b"PK"):
        limits.require("The depth of files embedded in one another", depth + 1, DEEPEST_PACKAGE)
        with suppress(DocpatchError):
            return Package(data, editable=editable)
    return None


def model_of(package: Package) -> FormatModel | None:
    """None for a workbook."""
    with suppress(DocpatchError):
        return open_model(package)
    return None


@contextmanager
def editing(outer: Edit, steps: Steps, part: str, inner: Package) -> Iterator[tuple[Steps, Edit | None]]:
    """Checked steps on the package that a part is; for a document or deck, with an edit of its own."""
    model = model_of(inner)
    with steps.inside(part, model or inner) as own:
        edit = (
            None
            if model is None
            else Edit(model, own, allowed_risks=outer.allowed_risks, read_file=outer.file)
        )
        yield own, edit
        if model and edit:
            model.finish(edit)
        Sweeper(own).sweep(final=True)
