"""What a tracked patch owes: rejecting it gives the old document, and accepting it equals the direct edit."""

import re
from itertools import takewhile, zip_longest

from lxml import etree

from support import oracle

AUTHOR = "Contract"
_MARGIN = 6
_STORIES = ("document", "hdr", "ftr")


def differences(original, tracked, direct):
    """Settles the tracked file with the independent reader. The files are given as `oracle.members`."""
    yield from compared("rejected", tracked, original, accept=False, author=AUTHOR)
    yield from compared("accepted", tracked, direct, accept=True)


def settled_differences(op, settled, original, direct):
    """For a file in which docpatch has rejected our changes, or accepted all."""
    if op == "accept_revisions":
        return compared(op, settled, direct, accept=True)
    return compared(op, settled, original, accept=False, author=AUTHOR)


def compared(label, found, wanted, **settling):
    """The first difference in each story of two files, once both are settled in the same way."""
    for part in sorted(found.keys() & wanted.keys()):
        if part.endswith(".xml") and found[part] != wanted[part]:
            roots = [etree.fromstring(side[part]) for side in (found, wanted)]
            if oracle.name(roots[0]) == "document":
                _drop_blank_headers(roots[0], part, found, wanted, settling)
                _drop_equal_ends([root[-1] for root in roots])
            if oracle.name(roots[0]) in _STORIES:
                readings = [oracle.reading(oracle.resolved(root, ours=AUTHOR, **settling)) for root in roots]
                pairs = (pair for pair in zip_longest(*readings) if pair[0] != pair[1])
                if pair := next(pairs, None):
                    yield f"{label}, {part} has {_described(*pair)}"
    for kind in ("footnote", "endnote"):
        readings = _notes(kind, (found, wanted), **settling)
        if pair := next((pair for pair in zip_longest(*readings) if pair[0] != pair[1]), None):
            yield f"{label}, a {kind} has {_described(*pair)}"


def _drop_blank_headers(root, part, found, wanted, settling):
    """Word tracks a new header's content but not the header. One left empty shows what none did before it."""
    folder, _, file = part.rpartition("/")
    links = etree.fromstring(found.get(f"{folder}/_rels/{file}.rels", b"<none/>"))
    targets = {link.get("Id"): f"{folder}/{link.get('Target')}" for link in links}
    shown = set()
    for reference in list(root.iter("{*}headerReference")):
        header, pages = targets.get(oracle.get(reference, "id")), oracle.get(reference, "type")
        if header in found.keys() - wanted.keys() and pages not in shown:
            left = oracle.resolved(etree.fromstring(found[header]), ours=AUTHOR, **settling)
            if next(left.iter("{*}r"), None) is None:
                reference.getparent().remove(reference)
                continue
        shown.add(pages)


def _notes(kind, files, *, accept, author=None):
    """For each file, the notes in the order of the references that are left, and then those that never had one."""
    parts = [
        next((data for name, data in own.items() if re.search(rf"/{kind}s\d*\.xml$", name)), None)
        for own in files
    ]
    going = ("del", "moveFrom") if accept else ("ins", "moveTo")

    def goes(reference):
        around = list(reference.iterancestors())
        marks = [*around, *(mark for row in around for mark in row.iterfind("{*}trPr/*"))]
        return any(
            oracle.name(mark) in going and author in (None, oracle.get(mark, "author")) for mark in marks
        )

    def references(members):
        holders = (data for name, data in members.items() if name.endswith(".xml") and "glossary" not in name)
        roots = (etree.fromstring(data) for data in holders if f"{kind}Reference ".encode() in data)
        return [
            (oracle.get(own, "id"), goes(own)) for root in roots for own in root.iter(f"{{*}}{kind}Reference")
        ]

    def reading(part, referred):
        every = etree.fromstring(part).iterchildren(f"{{*}}{kind}") if part else ()
        notes = {
            oracle.get(note, "id"): note for note in every if oracle.get(note, "type") in (None, "normal")
        }
        left = [id_ for id_, is_gone in referred if not is_gone and id_ in notes]
        for id_ in [*left, *sorted(notes.keys() - dict(referred).keys())]:
            yield (), [(f"<{kind}>", None)]
            yield from oracle.reading(oracle.resolved(notes[id_], accept=accept, author=author, ours=AUTHOR))

    referred = list(map(references, files)) if any(parts) else [[], []]
    is_alike = parts[0] == parts[1] and referred[0] == referred[1]
    return [] if is_alike else list(map(reading, parts, referred))


def _described(found, wanted):
    texts = [side and "".join(item[0] for item in side[1]) for side in (found, wanted)]
    if texts[0] != texts[1]:
        return f"{texts[0]!r:.150} for {texts[1]!r:.150}"
    pairs = [(found[0], wanted[0]), *zip(found[1], wanted[1], strict=True)]
    one, other = next(pair for pair in pairs if pair[0] != pair[1])
    return re.sub(r"{.*?}|[(),']", "", f"in {texts[0]!r:.40}: {one!r} for {other!r}")[:500]


def _drop_equal_ends(holders):
    """Blocks and rows far from any difference need no reading."""
    for step in (1, -1):
        pairs = zip(*(holder[::step] for holder in holders), strict=False)
        equal = list(takewhile(lambda blocks: len(set(map(etree.tostring, blocks))) == 1, pairs))
        for block in (block for blocks in equal[:-_MARGIN] for block in blocks):
            block.clear()  # lxml takes quadratic time to detach a large element.
            block.getparent().remove(block)
    tables = [holder.findall("{*}tbl") for holder in holders]
    for pair in zip(*tables, strict=True) if len(tables[0]) == len(tables[1]) else ():
        if len({etree.tostring(table[0]) for table in pair}) == 1:
            _drop_equal_ends(pair)
