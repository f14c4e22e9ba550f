"""Each header and footer, with the sections and pages that show it."""

from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Node
from docpatch.word.drawings import watermarks
from docpatch.word.model import WordModel
from docpatch.word.pages import sections


def view(model: WordModel, targets: list[Node]) -> Listing:
    wanted = {node for target in targets for node in target.each}
    rows: list[Row] = []
    for kind in ("header", "footer"):
        shown = {pages: sections.in_use(model, kind, pages) for pages in sections.PAGES}
        for node in model.counted(kind):
            uses = [
                (pages, n)
                for pages, parts in shown.items()
                for n, part in enumerate(parts)
                if part == node.part
            ]
            showing = [model.counted("section")[n] for n in sorted({n for _, n in uses})]
            if not targets or wanted & {node, *showing}:
                pages = " ".join(dict.fromkeys(pages for pages, _ in uses))
                rows.append(
                    {
                        "at": node,
                        "text": model.text(node),
                        "pages": pages,
                        "sections": list(map(model.path, showing)),
                        "watermark": " ".join(map(watermarks.text_of, watermarks.in_header(node.element))),
                    }
                )
    marked = ["watermark"] if any(row["watermark"] for row in rows) else []
    return Listing(["at", "text", "pages", "sections", *marked], rows)
