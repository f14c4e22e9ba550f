"""From a spec and a template to a verified file in memory."""

from typing import Any

from msgspec.structs import replace

from docpatch.compose import builtin, empty_template, plan
from docpatch.compose.plan import Plan
from docpatch.compose.spec import Deck, Spec, WordDocument
from docpatch.engine import pipeline
from docpatch.engine.pipeline import Outcome
from docpatch.engine.runner import Host
from docpatch.errors import DocpatchError, nearest
from docpatch.package import kinds, limits
from docpatch.package.package import Package
from docpatch.protocol import patch
from docpatch.protocol.fields import File
from docpatch.slides.format import SlidesFormat
from docpatch.word.format import WordFormat


def decode(request: Any, extension: str) -> Deck | WordDocument:
    if extension not in kinds.MAIN_TYPES:
        message = "The name must end in .pptx for a deck or .docx for a document."
        raise DocpatchError("INVALID_REQUEST", message, valid=list(kinds.MAIN_TYPES))
    is_word = kinds.format_of(extension) == "word"
    own, other, fitting = ("blocks", "slides", ".pptx") if is_word else ("slides", "blocks", ".docx")
    if isinstance(request, dict) and other in request and own not in request:
        message = f'A {extension} file is made of "{own}". For "{other}", give a name that ends in {fitting}.'
        raise DocpatchError("INVALID_REQUEST", message)
    return patch.convert(request, WordDocument) if is_word else patch.convert(request, Deck)


def usual_template(spec: Spec) -> bytes:
    """The built-in template that the spec's theme names, or else the first for its format."""
    valid = [name for name in builtin.names() if (name == "document") == isinstance(spec, WordDocument)]
    name = spec.theme if isinstance(spec.theme, str) else valid[0]
    if name not in valid or (data := builtin.load(name)) is None:
        message = f'theme: There is no theme "{name[:100]}".{nearest(name, valid)}'
        raise DocpatchError("INVALID_REQUEST", message, place="theme", valid=valid)
    return data


def make(spec: Deck | WordDocument, template: bytes, extension: str, host: Host) -> list[Outcome]:
    """Build the file with one or more patches, and return their outcomes. The last one holds the file."""
    package = Package(template, editable=True)
    if isinstance(spec, Deck):
        spec = _with_outline(spec, host)
    if package.format != kinds.format_of(extension):
        message = f"The template is a {package.extension} file, which cannot give a {extension} file."
        raise DocpatchError("INVALID_REQUEST", message)
    base, steps = (
        _deck(spec, package, extension) if isinstance(spec, Deck) else _document(spec, package, extension)
    )
    outcomes = [_run(base, steps, host)]

    own = Plan()
    own.operations, own.places = [*spec.operations], [f"operations[{n}]" for n in range(len(spec.operations))]
    contents = [step for step in steps.operations if step["op"] == "insert_table_of_contents"]
    if contents and own.operations:  # They may have added headings, or moved them to other pages.
        own.add("operations", "refresh_fields", page_numbers=contents[0].get("page_numbers"))
    _go_on(outcomes, own, host)
    return outcomes


def file_of(outcome: Outcome) -> bytes:
    assert isinstance(outcome.result, bytes)
    return outcome.result


def _go_on(outcomes: list[Outcome], steps: Plan, host: Host) -> None:
    if steps.operations:
        outcomes.append(_run(file_of(outcomes[-1]), steps, host))


def _run(base: bytes, steps: Plan, host: Host) -> Outcome:
    request = {"operations": steps.operations, "guard": {"require_preconditions": False}, "track": False}
    with steps.blaming():
        return pipeline.apply_to_bytes(base, request, host)


def _with_outline(spec: Deck, host: Host) -> Deck:
    if spec.outline is not None:
        from docpatch.compose import outline

        with plan.at("outline"):
            spec = replace(
                spec,
                slides=[
                    *spec.slides,
                    *outline.slides(host.read_file(File(path=spec.outline), limits.FILE_BYTES)),
                ],
            )
    if not spec.slides:
        raise DocpatchError(
            "INVALID_REQUEST", 'slides: Give at least one slide, or an "outline".', place="slides"
        )
    return spec


def _deck(spec: Deck, package: Package, extension: str) -> tuple[bytes, Plan]:
    from docpatch.compose import deck

    model = SlidesFormat(package)
    empty_template.keep_artwork(model)
    is_built_in = any(
        package.xml(part).get("name", "").startswith("docpatch ") for part in model.parts("theme")
    )
    steps = deck.planned(spec, model, is_built_in=is_built_in)
    return empty_template.deck(package, extension), steps


def _document(spec: WordDocument, package: Package, extension: str) -> tuple[bytes, Plan]:
    from docpatch.compose import document

    model = WordFormat(package)
    section = empty_template.main_section(model)
    steps, slots = document.planned(
        spec, model.styles, has_footer=empty_template.has_footer(package, section)
    )
    return empty_template.document(package, section, slots, extension), steps
