"""Comments and speaker notes, which `sanitize` removes whole."""

from collections.abc import Iterator

from docpatch.package import xml
from docpatch.package.namespaces import A, P, W
from docpatch.package.package import Package
from docpatch.privacy import passages, removal
from docpatch.privacy.finding import Finding
from docpatch.protocol.edit import Edit
from docpatch.protocol.steps import Steps
from docpatch.word.comments.comment_threads import MARKERS
from docpatch.word.paragraphs import dependents

_COMMENT_PARTS = ("comments", "commentsExtended", "commentsIds", "commentsExtensible", "threadedComment")
_COMMENTS = ("{*}comment", "{*}cm", "{*}reply", "{*}threadedComment")


def findings(package: Package) -> Iterator[Finding]:
    for source in sorted(package.reachable(), key=lambda part: (len(part), part)):  # Slides by their number.
        for part in package.related(source, *_COMMENT_PARTS):
            for comment in package.xml(part).iter(*_COMMENTS):
                leaves = comment.iter("{*}t", "{*}text")
                text = "".join(
                    leaf.text or "" for leaf in leaves if xml.ancestor(leaf, *_COMMENTS) is comment
                )
                is_deck = package.xml(source).tag == P.sld
                yield Finding(
                    "comment", source if is_deck else part, text, package.xml(source) if is_deck else comment
                )
        for part in package.related(source, "notesSlide"):
            lines = (
                "".join(t.text or "" for t in p.iterfind(f"{A.r}/{A.t}")) for p in package.xml(part).iter(A.p)
            )
            if text := "\n".join(filter(None, lines)).strip():
                yield Finding("notes", source, text, package.xml(source))


def remove_comments(steps: Steps, edit: Edit | None) -> None:
    package = steps.package
    for source in list(package.reachable()):
        root = passages.tree(package, source)
        for marker in (
            list(root.iter(*MARKERS)) if edit and root is not None and root.tag != W.comments else ()
        ):
            dependents.take_out(edit, marker)  # type: ignore[arg-type]
        # A sheet draws its comments' boxes in VML.
        has_boxes = "worksheet" in (package.types.of(source) or "") and package.related(source, "comments")
        for link in package.relationships(source):
            if link.kind in _COMMENT_PARTS or (has_boxes and link.kind == "vmlDrawing"):
                removal.unlink(steps, source, link.id)


def remove_notes(steps: Steps) -> None:
    for source in list(steps.package.reachable()):
        steps.unrelate_all(source, "notesSlide")
