"""What a tracked patch owes: rejecting it gives the old document, and accepting it equals the direct edit."""

import re
from itertools import takewhile, zip_longest

from lxml import etree

from support import oracle

AUTHOR = "Contract"
_MARGIN = 6
_STORIES = ("document", "hdr", "ftr")


def differences(original, tracked, direct, warnings):
    """Settles the tracked file with the independent reader. The files are given as `oracle.members`."""
    yield from compared("rejected", tracked, original, accept=False, author=_rejected(warnings))
    yield from compared("accepted", tracked, direct, accept=True)


def settled_differences(op, settled, original, direct, warnings):
    """For a file in which docpatch has rejected our changes, or accepted all."""
    if op == "accept_revisions":
        return compared(op, settled, direct, accept=True)
    return compared(op, settled, original, accept=False, author=_rejected(warnings))


def _rejected(warnings):
    """A property has room for one record, so ours replaces another author's, as it does in Word."""
    return None if "rejecting it undoes both" in str(warnings) else AUTHOR


def compared(label, found, wanted, **settling):
    """The first difference in each story of two files, once both are settled in the same way."""
    for part in sorted(found.keys() & wanted.keys()):
        if part.endswith(".xml") and found[part] != wanted[part]:
            roots = [etree.fromstring(side[part]) for side in (found, wanted)]
            if oracle.name(roots[0]) == "document":
                _drop_equal_ends([root[-1] for root in roots])
            if oracle.name(roots[0]) in _STORIES:
                readings = [oracle.reading(oracle.resolved(root, ours=AUTHOR, **settling)) for root in roots]
                pairs = (pair for pair in zip_longest(*readings) if pair[0] != pair[1])
                if pair := next(pairs, None):
                    yield f"{label}, {part} has {_described(*pair)}"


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
