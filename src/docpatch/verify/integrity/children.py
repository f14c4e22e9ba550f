"""Rules for the order and number of children, read from the table that edits insert by."""

from collections.abc import Iterator
from functools import lru_cache

from docpatch.package.namespaces import A, C, P, W, qualified
from docpatch.package.order import ranks_of
from docpatch.package.order_table import ORDERS, PLOTS
from docpatch.package.xml import Element, tag_of
from docpatch.verify.integrity.fault import Finding, shown

_PARENTS = {qualified(parent): parents for parents in ORDERS for parent in parents.split()}
# Parents whose children may come in any order, except that those named come last.
_ANY_ORDER = {
    W.sdtPr: (),
    W.trPr: (W.ins, W.del_, W.trPrChange),
}
_ANYWHERE = {C.showDLblsOverMax}  # Office itself writes it after c:extLst.
_LEADING = {W.p, W.r, W.tr, W.tc}  # The table lists only what comes before their content.
_REPEATABLE = {
    qualified(f"{prefix}:{name}")
    for prefix, names in {
        "a": "p r br fld tr tc font alphaModFix clrChange duotone grayscl biLevel lum",
        "a14": "m",
        "c": f"ser axId dPt dLbl trendline errBars legendEntry pt serLines valAx catAx dateAx serAx "
        f"{' '.join(PLOTS)}",
        "mc": "AlternateContent",
        "p": "sp grpSp graphicFrame cxnSp pic contentPart",
        "w": "gridCol headerReference footerReference footnote endnote listEntry style tblStylePr "
        "numPicBullet abstractNum num lvlOverride activeWritingStyle",
    }.items()
    for name in names.split()
}
_SAME_PLACE = {W.footerReference: W.headerReference}
_SAME_PROPERTIES = {A.endParaRPr: A.rPr, A.defRPr: A.rPr, P.txBody: A.txBody}


def findings(root: Element) -> Iterator[Finding]:
    for parent in root.iter(*_PARENTS):
        if len(parent) > 1:
            yield from _judge(tag_of(parent), tuple([str(child.tag) for child in parent[:]]))


@lru_cache(maxsize=4096)
def _judge(parent: str, tags: tuple[str, ...]) -> tuple[Finding, ...]:
    ranks, name = ranks_of(parent), shown(parent)
    # Which pair is out of order changes as a faulty element is edited, so only the detail names it.
    kind = shown(_SAME_PROPERTIES.get(parent, parent))
    found: list[Finding] = []
    taken: dict[int, str] = {}
    latest, latest_rank = "", -1
    for tag in tags:
        rank = ranks.get(_SAME_PLACE.get(tag, tag))
        if rank is None:
            if parent in _LEADING and tag in (W.r, W.t, W.p, W.tc, W.tbl, W.hyperlink, W.ins, W.del_):
                latest, latest_rank = tag, len(ranks)
            continue
        if rank in taken and tag not in _REPEATABLE:
            detail = f"{name} holds {shown(taken[rank])} and {shown(tag)}"
            found.append(("repeated-child", f"Two children of {kind} compete for one place: {detail}."))
        taken[rank] = tag
        if rank < latest_rank and tag not in _ANYWHERE and latest in _ANY_ORDER.get(parent, (latest,)):
            detail = f"{shown(tag)} follows {shown(latest)}"
            found.append(("child-order", f"The children of {kind} are out of order: {detail}."))
        if rank >= latest_rank:
            latest, latest_rank = tag, rank
    return tuple(found)
