"""Drives the product as a caller does, on a file of its own."""

import hashlib
import itertools
from contextlib import contextmanager
from pathlib import Path

import pytest
from lxml import etree

from docpatch import DocpatchError, Document
from docpatch.store.versions import Versions
from support import build

_numbers = itertools.count(1)


class Driver:
    """Tests get one from the `load` fixture. Edits go to the candidate, and reads follow it."""

    def __init__(self, folder, source, **options):
        self.original = source.read_bytes() if isinstance(source, Path) else source
        suffix = source.suffix if isinstance(source, Path) else ".pptx" if b"ppt/" in source else ".docx"
        self.folder = folder
        self.path = self.file = folder / f"file{next(_numbers)}{suffix}"
        self.path.write_bytes(self.original)
        self.document = Document(self.path, folders=[folder], **options)

    @property
    def revision(self):
        return hashlib.sha256(Versions(self.path).find().path.read_bytes()).hexdigest()[:16]

    def apply(self, *operations, checked=False, **envelope):
        """Addresses need no checks unless `checked`."""
        patch = {"revision": self.revision, "guard": {"require_preconditions": checked}, **envelope}
        receipt = self.document.apply({**patch, "operations": list(operations)})
        self.file, self.results = Path(receipt["file"]), receipt.get("results", {})
        return receipt

    def rows(self, view="text", *targets, **options):
        """Every row of a view, over all pages, as dictionaries."""
        found, cursor = [], None
        while True:
            answer = self.document.inspect(*targets, view=view, cursor=cursor, max_chars=262_144, **options)
            found += [
                dict(itertools.zip_longest(answer["fields"], row, fillvalue="")) for row in answer["rows"]
            ]
            if (cursor := answer.get("next")) is None:
                return found

    def once(self, key, read):
        """A subclass may remember what is read."""
        return read()

    def texts(self, *targets):
        return [row["text"] for row in self.rows("text", *targets)]

    def address(self, target):
        """The address with its check."""
        answer = self.document.inspect(target)
        return answer["targets"][0] if "targets" in answer else answer["rows"][0][0]

    @property
    def data(self):
        return self.file.read_bytes()

    @property
    def members(self):
        return build.unzipped(self.data)

    def xml(self, part=None):
        """A part's root; by default the main part's, whatever its name."""
        members = self.members
        if part is None:
            links = etree.fromstring(members["_rels/.rels"])
            part = next(own.get("Target") for own in links if own.get("Type").endswith("/officeDocument"))
        return etree.fromstring(members[part.lstrip("/")])

    def xpath(self, path, part=None):
        root = self.xml(part)
        prefixes = {
            prefix: uri for element in root.iter("*") for prefix, uri in element.nsmap.items() if prefix
        }
        return root.xpath(path, namespaces=prefixes)


@contextmanager
def refused(code, words=""):
    """Expects a refusal, and gives its answer once the block has ended."""
    answer = {}
    with pytest.raises(DocpatchError) as caught:
        yield answer
    answer.update(caught.value.answer())
    assert (answer["error_code"], words in answer["message"]) == (code, True), answer
