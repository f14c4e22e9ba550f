"""Every part with its size, content type and digest."""

import hashlib
from functools import partial

from docpatch.package.package import Package
from docpatch.protocol.listing import Listing, Row
from docpatch.protocol.model import Model, Node


def view(model: Model, targets: list[Node]) -> Listing:
    package = model.package
    parts = dict.fromkeys(node.part for target in targets for node in target.each) or package.parts
    return Listing(["at", "bytes", "type", "sha256"], (partial(_row, package, part) for part in parts))


def _row(package: Package, part: str) -> Row:
    digest = hashlib.sha256(package.read(part)).hexdigest()
    return {"at": part, "bytes": package.size(part), "type": package.types.of(part), "sha256": digest}
