"""`verify`: a file's integrity, or proof that it differs from another only where it should."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from docpatch.commands.source import Answer, Source, ok, open_file
from docpatch.engine import files, verification
from docpatch.engine.pipeline import Proof
from docpatch.errors import DocpatchError
from docpatch.formats import open_model
from docpatch.package import limits, relationships, xml
from docpatch.package.namespaces import MC, W, qualified
from docpatch.package.package import Package
from docpatch.package.xml import Element
from docpatch.protocol.footprint import FORMAT, Entry, Footprint
from docpatch.protocol.model import Node
from docpatch.text.model import FormatModel
from docpatch.verify import integrity

# Common generators write these, and Office is reported to open their files without a word.
_TOLERATED = (
    "unreachable-part",
    "master-list",
    "undefined-reference",
    "fractional-measure",
    "child-order",
    "repeated-child",
)
_TOLERATED_REPEATS = ("Revision", "Style")
_FOLLOWING_EDITS = ("thumbnail", "people", "authors", "commentAuthors")
_STAMPED_ON_SAVING = ("dcterms:modified", "cp:lastModifiedBy", "cp:revision", "cp:lastPrinted")


class _Record(msgspec.Struct):
    """A patch's record has a source and a proof, that of `create` a template, and a failure's no result."""

    result_sha256: str
    source_sha256: str = ""
    proof: Proof | None = None
    template_sha256: str = ""


def alone(source: Source, use: str | None) -> Answer:
    with source.open(use) as opened, source.baseline(opened.version) as baseline:
        faults = integrity.faults(Package(opened.model.package.archive))
        inherited = {f.gist for f in integrity.faults(baseline.package)} if faults and baseline else set()
        rows: dict[bool, list[list[str]]] = {True: [], False: []}
        for fault in faults:
            is_usual = fault.rule == "repeated-id" and fault.message.startswith(_TOLERATED_REPEATS)
            rows[is_usual or fault.rule in _TOLERATED or fault.gist in inherited].append(
                [fault.part, f"{fault.message} ({fault.rule})"]
            )
        if rows[False]:
            raise verification.failure([*rows[False], *rows[True]][: verification.MOST_LISTED], len(faults))
        tolerated = {
            "fields": ["at", "problem"],
            "rows": rows[True][: verification.MOST_LISTED],
            "tolerated": len(faults),
        }
        return opened.head | {"verified": True} | (tolerated if faults else {})


def as_created(source: Source, use: str | None, audit: Path) -> Answer:
    """A created file has no earlier one to be compared with, so it must have the very bytes on record."""
    record = _read_record(audit)
    if not record.template_sha256:
        message = "That is the audit record of a patch. Give --against OLD, the file that it was applied to."
        raise DocpatchError("INVALID_REQUEST", message)
    answer = alone(source, use)
    if not record.result_sha256.startswith(answer["revision"]):
        message = (
            f"The file was created as revision {record.result_sha256[:16]}, and is now {answer['revision']}. "
            "`diff` with the file as created shows what changed."
        )
        raise DocpatchError("VERIFICATION_FAILED", message, verified=False)
    return answer


def against(path: Path, old_path: Path, audit: Path | None, touched: Sequence[str]) -> Answer:
    with open_file(path) as new, open_file(old_path) as old:
        if new.format != old.format:
            raise DocpatchError(
                "INVALID_REQUEST", "A document cannot be compared with a deck. Check both paths."
            )
        if audit is None:
            allowed, content = _touching(Package(old.package.archive, editable=True), touched), None
        else:
            proof = _proof(audit, old.package)
            numbered = {f"#{number}": part for number, part in enumerate(old.package.parts)}
            allowed, content = proof.allowed.renamed(numbered), proof.content
        verdict = verification.verify_later(old.package, new.package, allowed, content)
        return ok({"revision": new.package.revision, "verified": True, "changed_parts": verdict.changed})


def _read_record(audit: Path) -> _Record:
    try:
        return msgspec.json.decode(files.read(audit, limits.PARSED_PART_BYTES), type=_Record)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        message = (
            f'{audit} is not the audit record of a published patch ({error}). Use the receipt\'s "audit".'
        )
        raise DocpatchError("INVALID_REQUEST", message) from None


def _proof(audit: Path, old: Package) -> Proof:
    record = _read_record(audit)
    if record.proof is None:
        message = "That record proves no patch. If it is of `create`, there is no earlier file: leave out --against."
        raise DocpatchError("INVALID_REQUEST", message)
    if record.proof.format > FORMAT:
        raise DocpatchError("UNSUPPORTED_FILE", "A later docpatch wrote that audit record. Upgrade docpatch.")
    if record.source_sha256 != old.archive.sha256:
        message = (
            f"That patch was made on revision {record.source_sha256[:16]}, but --against is {old.revision}."
        )
        raise DocpatchError("VERIFICATION_FAILED", message, verified=False, next_action="check_path")
    return record.proof


def _touching(package: Package, targets: Sequence[str]) -> Footprint:
    """Each target may change in any way, or be gone."""
    model, places = open_model(package), package.places
    elements = [e for target in targets for node in model.resolve(target).each for e in _covered(model, node)]
    entries = [Entry(*places[element], subtree=True, optional=True) for element in elements]
    stamps = [[qualified(name)] for name in _STAMPED_ON_SAVING]
    for part in package.related(relationships.ROOT, "core-properties"):
        entries.append(Entry(*places[package.xml(part)], properties=stamps))
    for part in package.related(relationships.ROOT, "extended-properties"):
        entries.append(Entry(*places[package.xml(part)], subtree=True))
    links = [(places[e].part, node.get(name, "")) for e in elements for node, name in relationships.ids_in(e)]
    copies = [
        (source, link)
        for source in (relationships.ROOT, package.main)
        for link in package.relationships(source)
        if link.kind in _FOLLOWING_EDITS
    ]
    links += [(source, link.id) for source, link in copies]
    return Footprint(entries, [link.target for _, link in copies], links)


def _covered(model: FormatModel, node: Node) -> Iterator[Element]:
    """The node's markup, with the second copy that a text box or a diagram keeps of it."""
    paragraphs = [span.paragraph for span in model.spans(node)]
    if node.kind in ("bookmark", "run"):
        yield from (paragraph.element for paragraph in paragraphs)
    else:
        yield node.element
    if node.kind != "slide":
        yield from (paragraph.element for paragraph in paragraphs if paragraph.part != node.part)
    if (choice := xml.ancestor(node.element, MC.Choice)) is not None:
        yield from xml.parent_of(choice).iterfind(f"{MC.Fallback}//{W.txbxContent}")
    for paragraph in paragraphs:
        yield from (twin.element for twin in paragraph.second_copies())
