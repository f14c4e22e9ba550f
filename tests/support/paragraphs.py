"""Markup that ties paragraphs together, and the check that a tracked edit equals the direct one."""

from support import oracle
from support.build import p

LEGAL = {"author": "Legal"}
BREAK = '<w:sectPr><w:pgSz w:w="16838" w:h="11906"/></w:sectPr>'
NOTE = '<w:r><w:footnoteReference w:id="2"/></w:r>'
NOTES = f'<w:footnote w:id="2">{p("Secret note")}</w:footnote>'
COMMENTS = f'<w:comment w:id="5" w:author="Counsel">{p("Secret remark")}</w:comment>'
OPENS = '<w:commentRangeStart w:id="5"/>'
CLOSES = '<w:commentRangeEnd w:id="5"/><w:r><w:commentReference w:id="5"/></w:r>'


def marker(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


CONTENTS = (
    p(marker("begin"), "<w:r><w:instrText>TOC</w:instrText></w:r>", marker("separate"), "One"),
    p("Two"),
    p(marker("end")),
)


def both_ways(load, source, *operations):
    """The direct edit, after checking that the tracked one accepts to it and rejects to the original."""
    direct, tracked = load(source), load(source)
    before = direct.xml()
    direct.apply(*operations, track=False)
    tracked.apply(*operations, track=LEGAL)
    for accept, author, expected in ((True, None, direct.xml()), (False, "Legal", before)):
        found, wanted = (
            oracle.resolved(side, accept=accept, author=author) for side in (tracked.xml(), expected)
        )
        assert oracle.reading(found) == oracle.reading(wanted), accept
    return direct
