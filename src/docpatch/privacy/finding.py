"""One thing that a recipient could find in a file and a reader does not see."""

from collections.abc import Callable
from typing import NamedTuple

from docpatch.package.xml import Element
from docpatch.protocol.steps import Steps


class Finding(NamedTuple):
    kind: str
    part: str
    text: str = ""
    element: Element | None = None
    remove: Callable[[Steps], None] | None = None
    """None if it cannot go, or if all of its kind go together."""
    person: str = ""
    """Whose name it gives."""
