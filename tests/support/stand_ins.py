"""What the stand-ins for Office and WPS share: a folder with their orders, their PDFs and the calls they got."""

import json
import time

import docx
import pypdfium2

from docpatch import Document
from support.rendering import deck_of, saved


class StandIn:
    def __init__(self, folder, format_):
        self.folder, self.format = folder, format_
        folder.mkdir()
        for name, count in (("pages.pdf", 3), ("slide.pdf", 1)):
            pdf = pypdfium2.PdfDocument.new()
            for _ in range(count):
                pdf.new_page(200, 200)
            pdf.save(folder / name)
        self.behave()
        words = docx.Document()
        for text in ("One", "Two"):
            words.add_heading(text)
        path = folder.parent / ("a.docx" if format_ == "word" else "a.pptx")
        path.write_bytes(saved(words if format_ == "word" else deck_of("One")))
        self.path, self.document = path, Document(path)

    def behave(self, *ways):
        """Overwritten in place and at one length, so that the stand-in never reads half of it."""
        path = self.folder / "behaviour.json"
        with path.open("r+" if path.exists() else "w", encoding="utf-8") as file:
            file.write(json.dumps(ways).ljust(100))

    def calls(self, *names):
        path = self.folder / "calls.jsonl"
        lines = path.read_text(encoding="utf-8").split("\n")[:-1] if path.exists() else []
        return [call for call in map(json.loads, lines) if not names or call["call"] in names]

    def settings(self):
        return [(call["name"], call["value"]) for call in self.calls("set")]

    def apply(self, operation=None, **options):
        operation = operation or {"op": "replace_text", "find": "One", "replace": "First"}
        patch = {"revision": self.document.inspect()["revision"], "guard": {"require_preconditions": False}}
        return self.document.apply(patch | {"operations": [operation]}, **options)


def eventually(holds):
    deadline = time.monotonic() + 120
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)
