"""From a spec and a template to a verified file in memory."""

from typing import Any

from docpatch.compose import builtin, empty_template
from docpatch.compose.plan import Plan
from docpatch.compose.spec import Deck, Spec, WordDocument
from docpatch.engine import pipeline
from docpatch.engine.pipeline import Outcome
from docpatch.engine.runner import Host
from docpatch.errors import DocpatchError, nearest
from docpatch.package import kinds
from docpatch.package.package import Package
from docpatch.protocol import patch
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
    if package.format != kinds.format_of(extension):
        message = f"The template is a {package.extension} file, which cannot give a {extension} file."
        raise DocpatchError("INVALID_REQUEST", message)
    base, steps = (
        _deck(spec, package, extension) if isinstance(spec, Deck) else _document(spec, package, extension)
    )
    outcomes = [_run(base, steps, host)]
    if isinstance(spec, Deck):
        _go_on(outcomes, _fitting(outcomes[0]), host)
    own = Plan()
    own.operations, own.places = spec.operations, [f"operations[{n}]" for n in range(len(spec.operations))]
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


def _deck(spec: Deck, package: Package, extension: str) -> tuple[bytes, Plan]:
    from docpatch.compose import deck

    base = empty_template.deck(package, extension)
    return base, deck.planned(spec, SlidesFormat(Package(base)))


def _document(spec: WordDocument, package: Package, extension: str) -> tuple[bytes, Plan]:
    from docpatch.compose import document

    model = WordFormat(package)
    section = empty_template.main_section(model)
    steps, slots = document.planned(
        spec, model.styles, has_footer=empty_template.has_footer(package, section)
    )
    return empty_template.document(package, section, slots, extension), steps


def _fitting(outcome: Outcome) -> Plan:
    """Shrink text that overflows, as PowerPoint would have while it was typed."""
    from docpatch.qa.deck import checks
    from docpatch.slides.model import slides_model

    steps, model = Plan(), slides_model(outcome.run.edit)
    for finding in checks.added_errors(model, None):
        fix = finding.fix() if callable(finding.fix) else finding.fix
        if fix and fix["op"] == "fit_text" and "mode" not in fix:
            target = model.path(checks.node(finding.part, fix["target"]))
            steps.add(f"slides[{model.number(finding.part) - 1}]", "fit_text", target)
    return steps
