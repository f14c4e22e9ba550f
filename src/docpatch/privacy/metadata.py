"""Finds what any Office file stores about itself and its makers, each with the way to remove it."""

import re
from collections.abc import Iterator
from functools import partial

from docpatch.package import binary_text, media_metadata, relationships, xml
from docpatch.package.fields import LEAVES, read_fields
from docpatch.package.namespaces import URIS, W14, W15, C, W, local_name
from docpatch.package.package import Package
from docpatch.package.relationships import ROOT, Relationship
from docpatch.package.vocabulary import STANDARD_NAMESPACE
from docpatch.package.xml import Element
from docpatch.privacy import passages, properties, removal
from docpatch.privacy.finding import Finding
from docpatch.protocol.claims import NewPart
from docpatch.protocol.hunks import Hunk
from docpatch.protocol.steps import Steps

ANONYMOUS = "Author"

_PEOPLE = ("author", "last_modified_by", "manager")
_PERSONAL = (
    *_PEOPLE, "company", "subject", "keywords", "description", "category", "status", "identifier", "version",
    "last_printed", "revision", "total_time", "hyperlink_base", "titles", "heading_pairs", "links",
)  # fmt: skip
_LINKED = {
    "thumbnail": "thumbnail", "printerSettings": "printer settings", "origin": "signature",
    "revisionInfo": "editing ids", "changesInfo": "reviewer", "presentationmetadata": "editing ids",
    "documenttasks": "reviewer", "intelligence": "editing ids", "customXml": "custom XML", "tags": "custom XML",
    "webextensiontaskpanes": "custom XML",
}  # fmt: skip
_KEPT = {
    "vbaProject": "macro",
    "oleObject": "embedded object",
    "package": "embedded object",
    "control": "macro",
}
_ONLY_BY_ID = ("image", "hyperlink", "oleObject", "package", "chart", "header", "footer", "attachedTemplate")
_ROOT = r"(?:[a-z]:[\\/]|\\\\|file:|/(?:Users|home|var|tmp)/|Macintosh HD:)"
_PATH = re.compile(f"(?i)^{_ROOT}")
_FOLDER_IN_CODE = re.compile(
    r"(?i)\s*(?:HYPERLINK|INCLUDEPICTURE|INCLUDETEXT|RD|LINK\s+\S+)\s+(?:\\[a-z]\s+)*"
    rf'(?:"((?={_ROOT})[^"]*[\\/:])|((?={_ROOT})\S*[\\/:]))'
)
_IDS = (
    *(W(f"rsid{name}") for name in ("R", "RPr", "RDefault", "P", "Del", "Tr", "Sect")), W14.paraId, W14.textId,
)  # fmt: skip
_PLOTS = ("Area", "Bar", "Bubble", "Line", "Pie", "Radar", "Scatter", "Surface")
_FILTERED = [
    f"{{*}}filtered{name}" for name in ("SeriesTitle", "CategoryTitle", *(f"{own}Series" for own in _PLOTS))
]
_ID_LISTS = (W.rsids, W.rsid, W14.docId, W15.docId, "{*}revisionPtr")


def findings(package: Package) -> Iterator[Finding]:
    yield from _properties(package)
    for source in (ROOT, *package.reachable()):
        root = None if source == ROOT else passages.tree(package, source)
        unused = _unused_ids(package, source, root)
        for link in package.relationships(source):
            yield from _of_link(package, source, link, is_unused=link.id in unused)
        if root is not None:
            yield from _of_markup(package, source, root)
        elif source != ROOT and "thumbnail" not in source.lower():
            yield from _of_picture(package, source)
    for part in package.unreachable():
        if relationships.source_of(part) is None or not package.has(relationships.source_of(part) or ""):
            yield Finding("unused part", part, remove=partial(Steps.remove_part, part=part))


def _removing(kind: str, part: str, text: str, element: Element, person: str = "") -> Finding:
    return Finding(kind, part, text, element, partial(removal.remove, element=element), person)


def _setting(
    kind: str, part: str, text: str, elements: list[Element], values: dict[str, str | None]
) -> Finding:
    def remove(steps: Steps) -> None:
        for element in elements:
            steps.set(element, {name: value for name, value in values.items() if name in element.attrib})

    return Finding(kind, part, text, elements[0], remove, text if kind in ("author", "reviewer") else "")


def _properties(package: Package) -> Iterator[Finding]:
    shown = properties.shown(package, "DOCPROPERTY")
    for own in properties.of(package):
        text = f"{own.name}: {own.value}"
        if own.kind == "label":
            yield Finding("sensitivity label", own.part, text)
        elif own.kind == "custom" and own.name.casefold() in shown:
            yield Finding("property that a field shows", own.part, text)
        elif own.kind == "custom" or (own.name in _PERSONAL and own.value):
            yield _removing("property", own.part, text, own.element, own.value if own.name in _PEOPLE else "")
        elif own.name == "template" and not re.fullmatch(r"(?i)(normal(\.dotm?)?)?", own.value):
            yield _removing("template", own.part, own.value, own.element)
        elif own.name == "title" and own.value:
            yield Finding("title", own.part, own.value)


def _of_link(package: Package, source: str, link: Relationship, *, is_unused: bool) -> Iterator[Finding]:
    unlink = partial(removal.unlink, source=source, id_=link.id)
    is_there = not link.external and package.has(link.target)
    if is_unused:
        unlink = partial(Steps.unrelate, source=source, id_=link.id)
        yield Finding(
            "unused part", link.target if is_there else source, "" if is_there else link.target, remove=unlink
        )
    elif link.kind == "attachedTemplate":
        yield Finding("template", source, link.target, remove=unlink)
    elif link.external and (_PATH.match(link.target) or link.kind not in ("hyperlink", "mailMergeSource")):
        if link.target not in ("", "NULL") and not link.target.startswith("#"):
            yield Finding("linked file", source, link.target)
        if _PATH.match(link.target):
            yield Finding(
                "file path", source, link.target, remove=partial(_keep_name, source=source, link=link)
            )
    elif is_there and (kind := _LINKED.get(link.kind)):
        root = passages.tree(package, link.target)
        if root is not None and properties.is_label(root):
            yield Finding("sensitivity label", link.target, _words(root))
        else:
            yield Finding(kind, link.target, "" if root is None else _words(root), remove=unlink)
    elif is_there and not re.match(STANDARD_NAMESPACE, link.type):  # Another program's own part.
        root = passages.tree(package, link.target)
        yield Finding("custom XML", link.target, "" if root is None else _words(root), remove=unlink)
    elif is_there and link.kind in _KEPT and "chart" not in (package.types.of(source) or ""):
        yield Finding(_KEPT[link.kind], link.target)
    elif is_there and link.kind in ("people", "authors", "commentAuthors", "person"):
        yield from _reviewers(package, source, link)


def _keep_name(steps: Steps, source: str, link: Relationship) -> None:
    """The link still finds a file that is sent along, in the same folder."""
    name = re.split(r"(?i)[\\/:]|%5C", link.target.rstrip("\\/"))[-1]
    steps.unrelate(source, link.id)
    steps.relate(source, link.type, name or ".", external=True, id_=link.id)


def _paths_in_fields(part: str, root: Element) -> Iterator[Finding]:
    """Fields such as LINK and INCLUDEPICTURE repeat a linked file's path in their code."""
    for field in read_fields(root.iter(*LEAVES, W.fldSimple)):
        pieces: list[tuple[Element, str | None, str]] = [
            (leaf, W.instr, leaf.get(W.instr, ""))
            if leaf.tag == W.fldSimple
            else (leaf, None, leaf.text or "")
            for leaf in field.own_leaves
        ]
        code = "".join(text for _, _, text in pieces)
        if (folder := _FOLDER_IN_CODE.match(code)) and (group := folder.lastindex):
            remove = partial(_cut_code, pieces=pieces, start=folder.start(group), end=folder.end(group))
            yield Finding("file path", part, code.strip(), field.begin, remove)


def _cut_code(steps: Steps, pieces: list[tuple[Element, str | None, str]], start: int, end: int) -> None:
    for leaf, attribute, text in pieces:
        if (first := max(start, 0)) < (last := min(end, len(text))):
            steps.substitute(leaf, attribute, [Hunk(first, last, "")])
        start, end = start - len(text), end - len(text)


def _unused_ids(package: Package, source: str, root: Element | None) -> set[str]:
    """Other programs leave a deleted picture or link in the file."""
    ids = {link.id for link in package.relationships(source) if link.kind in _ONLY_BY_ID}
    if root is None or not ids:
        return set()
    ids -= {node.get(name, "") for node, name in relationships.ids_in(root)}
    return ids and ids - set(root.xpath("//@*", smart_strings=False))  # Other programs use other attributes.


def _reviewers(package: Package, source: str, link: Relationship) -> Iterator[Finding]:
    """Word's list is only of accounts. A deck's comments need theirs, so while any stay, its names are blanked."""

    def remove(steps: Steps, entry: Element) -> None:
        is_needed = link.kind != "people" and any(
            package.related(part, "comments") for part in package.reachable()
        )
        if not is_needed:
            steps.unrelate(source, link.id)
            return
        blank = {
            "name": ANONYMOUS,
            "displayName": ANONYMOUS,
            "initials": "A",
            "userId": ANONYMOUS,
            "providerId": "None",
        }
        steps.set(entry, {name: value for name, value in blank.items() if name in entry.attrib})
        steps.remove(*xml.children(entry))

    for entry in xml.children(package.xml(link.target)):
        values = {local_name(str(name)): value for own in entry.iter("*") for name, value in own.items()}
        name = values.get("author") or values.get("name") or values.get("displayName", "")
        text = " ".join(dict.fromkeys(filter(None, (name, values.get("userId"), values.get("contact")))))
        if text != ANONYMOUS or link.kind == "people":
            yield Finding("reviewer", link.target, text, None, partial(remove, entry=entry), name)


def _of_markup(package: Package, part: str, root: Element) -> Iterator[Finding]:
    if URIS["w"] in xml.tag_of(root):
        yield from _of_word(package, part, root)
    for element in root.iter("{*}absPath", "{*}fileSharing"):
        holder = xml.ancestor(element, "{*}AlternateContent")
        if user := element.get("userName"):
            yield _setting("author", part, user, [element], {"userName": None})
        elif path := element.get("url"):
            yield _removing("file path", part, path, element if holder is None else holder)
    for filtered in root.iter(*_FILTERED) if root.tag == C.chartSpace else ():
        words = " ".join(own.text or "" for own in filtered.iter(C.v))
        yield _removing("filtered chart data", part, words, filtered)
    if notes := passages.xml_comments(package, part):
        yield Finding("XML comment", part, "; ".join(notes))
    for author in root.iterfind("{*}authors/{*}author"):  # Of a workbook's comments.
        if author.text != ANONYMOUS:
            blank = partial(Steps.set_text, element=author, text=ANONYMOUS)
            yield Finding("author", part, author.text or "", None, blank, author.text or "")
    for element in root.iter("{*}cNvPr", "{*}docPr", "{*}imagedata", "{*}shape", "{*}fill"):
        for name, value in element.items():
            if local_name(str(name)) in ("name", "descr", "title", "alt") and _PATH.match(value):
                yield _setting("picture path", part, value, [element], {str(name): ""})
    # Threads hang on the ids of their comments' paragraphs.
    names = _IDS[:-2] if root.tag == W.comments else _IDS
    if count := len([*root.iter(*_ID_LISTS), *_with_ids(root, names)]):
        yield Finding("editing ids", part, str(count), remove=partial(_remove_ids, root=root, names=names))


def _with_ids(root: Element, names: tuple[str, ...]) -> Iterator[Element]:
    wanted = set(names)
    return (
        element for element in root.iter(W.p, W.r, W.tr, W.sectPr) if not wanted.isdisjoint(element.keys())
    )


def _remove_ids(steps: Steps, root: Element, names: tuple[str, ...]) -> None:
    steps.remove(*(own for own in root.iter(*_ID_LISTS) if xml.parent_of(own).tag != W.rsids))
    body = root.find(W.body) if steps.package.is_body(steps.package.part_of(root) or "") else None
    for block in [root] if body is None else xml.children(body):
        if next(_with_ids(block, names), None) is not None:
            steps.strip(block, *names)


def _of_word(package: Package, part: str, root: Element) -> Iterator[Finding]:
    yield from _paths_in_fields(part, root)
    by_author: dict[str, list[Element]] = {}
    for author in root.xpath("//@w:author", namespaces={"w": URIS["w"]}):
        by_author.setdefault(str(author), []).append(author.getparent())
    for name, elements in by_author.items():
        if name not in (ANONYMOUS, ""):
            yield _setting("author", part, name, elements, {W.author: ANONYMOUS, W.initials: "A"})
    variables = root.findall(f"{W.docVars}/{W.docVar}")
    shown = properties.shown(package, "DOCVARIABLE") if variables else set()
    for variable in variables:
        text = f"{variable.get(W.name)}: {variable.get(W.val)}"
        if variable.get(W.name, "").casefold() in shown:
            yield Finding("property that a field shows", part, text)
        else:
            yield _removing("variable", part, text, variable)
    for merge in root.iterchildren(W.mailMerge):
        yield _removing("mail merge", part, xml.attribute(merge, W.query, W.val) or "", merge)
    for start in root.iter(W.permStart):
        if editor := start.get(W.ed):
            yield Finding("permitted editor", part, editor, start)
    for block in root.iterfind(f"{W.docParts}/{W.docPart}"):
        if xml.attribute(block, f".//{W.gallery}", W.val) != "placeholder":
            yield Finding("building block", part, "".join(leaf.text or "" for leaf in block.iter(W.t)))


def _of_picture(package: Package, part: str) -> Iterator[Finding]:
    def remove(steps: Steps) -> None:
        if package.has(part):
            steps.write_part(NewPart(part, media_metadata.without_metadata(package.read(part))))

    if (found := media_metadata.split(package.read(part))) and found.metadata:
        texts = (text for block in found.metadata for text in binary_text.decodings(block[:2000]))
        words = dict.fromkeys(
            own for text in texts for own in re.findall(r"[A-Za-z][\w .,:@-]{4,}", text, re.ASCII)
        )
        yield Finding("picture metadata", part, "; ".join(words), remove=remove)


def _words(root: Element) -> str:
    values = (own.get("val", "") for own in root.iter("{*}tag"))
    return " ".join(" ".join([*map(str, root.itertext()), *values]).split())
