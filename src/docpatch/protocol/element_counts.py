"""Counts elements in a part's bytes, so that nothing need be parsed."""

import re
from collections import Counter
from collections.abc import Iterable


def count(markup: Iterable[bytes], **patterns: bytes) -> Counter[str]:
    """The matches of each pattern, leaving out second copies that are kept for older programs."""
    found: Counter[str] = Counter()
    for data in markup:
        if b"Fallback" in data:
            data = re.sub(rb"(?s)<(\w+:Fallback)(?:\s[^<>]*)?(?<!/)>.*?</\1>", b"", data)
        found.update({name: len(re.findall(pattern, data)) for name, pattern in patterns.items()})
    return found


def tag(name: str) -> bytes:
    """A pattern for a start tag. It opens with a literal, which is searched for much faster."""
    literal = name.encode()
    ends = b"".join(rb"(?<!</.{%d}%s)" % (size, literal) for size in (0, *range(2, 6)))
    return rb"%s(?<=[<:]%s)%s(?=[\s/>])" % (literal, literal, ends)
