"""The syntax of marked text: XML-like tags from a closed vocabulary, among literal text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docpatch.errors import DocpatchError

FORMATS = {"b": "bold", "i": "italic", "u": "underline", "sup": "superscript", "sub": "subscript"}
WITH_CONTENT = ("fn", "en", "eq", "ruby")
"""Tags whose content is not part of the paragraph's own text."""

_ATTRIBUTES = {**dict.fromkeys([*FORMATS, "fn", "en", "eq"], ()), "a": ("href", "to"), "ref": ("to", "show")}
_TAG = r"""<(/?)([a-z]{1,8})([0-9]{0,9})((?:\s+[a-z]+\s*=\s*(?:"[^"]*"|'[^']*'))*)\s*(/?)>"""
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'", "nbsp": "\xa0"}
_DEEPEST = 32


class Tag(NamedTuple):
    prefix: str
    number: str
    """Empty in a plain tag, which makes something new."""
    attributes: tuple[tuple[str, str], ...] = ()
    position: int = 0
    """It tells apart tags that read the same."""

    @property
    def name(self) -> str:
        return self.prefix + self.number

    @property
    def of(self) -> str | None:
        """The address of the paragraph whose tag this is, if it comes from another operation's."""
        return dict(self.attributes).get("of")


class Part(NamedTuple):
    """Literal text, or one tag that holds none of the paragraph's text."""

    text: str
    around: tuple[Tag, ...]
    tag: Tag | None = None
    content: str | None = None
    """What stands between the two ends of `tag`, as it was sent. None for an empty tag."""


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;")


def unescaped(text: str) -> str:
    """An ampersand that starts no entity is literal."""
    return re.sub("&(?:([a-z]{2,4})|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));", _character, text)


def _character(entity: re.Match[str]) -> str:
    if entity[1]:
        return _ENTITIES.get(entity[1], entity[0])
    code = int(entity[2]) if entity[2] else int(entity[3], 16)
    if not (
        0x20 <= code < 0xD800 or 0xE000 <= code < 0xFFFE or 0xFFFF < code < 0x110000 or code in (9, 10, 11)
    ):
        raise invalid(f"{entity[0]} is no character of text.")
    return chr(code)


def lines(marked: str) -> list[list[Part]]:
    """The parts of each paragraph. A pair of tags may reach over several."""
    found: list[list[Part]] = [[]]
    for part in _parts(marked):
        for number, text in enumerate(part.text.split("\n")):
            found += [[]] if number else []
            if text or not part.text:
                found[-1].append(part._replace(text=text))
    return found


def literal(marked: str, operation: str) -> str:
    """The text, for an operation that stores a bare string."""
    parts = list(_parts(marked))
    if tag := next((tag for part in parts for tag in (*part.around, part.tag) if tag), None):
        raise invalid(f"{operation} stores plain text, so <{tag.name}> has no meaning there. Leave it out.")
    return "".join(part.text for part in parts)


def invalid(message: str, **details: object) -> DocpatchError:
    return DocpatchError("INVALID_REQUEST", f'In "marked": {message}', **details)


def _parts(marked: str) -> Iterator[Part]:
    around: tuple[Tag, ...] = ()
    position, opened_at, pattern = 0, -1, re.compile(_TAG)
    while (start := marked.find("<", position)) >= 0:
        if start > position:
            yield Part(unescaped(marked[position:start]), around)
        if (match := pattern.match(marked, start)) is None:
            raise invalid(f'"{marked[start : start + 20]}" is no tag. Write a literal < as &lt;.')
        tag, position = _tag(match), match.end()
        if match[1]:
            if not around or around[-1].name != tag.name:
                raise invalid(f"</{tag.name}> closes " + (f"<{around[-1].name}>." if around else "nothing."))
            if start == opened_at:
                yield Part("", around[:-1], around[-1], "")
            around = around[:-1]
        elif match[5]:
            yield Part("", around, tag)
        elif tag.prefix in WITH_CONTENT:
            if (end := marked.find(closing := f"</{tag.name}>", position)) < 0:
                raise invalid(f"<{tag.name}> is not closed. A tag that holds nothing is <{tag.name}/>.")
            yield Part("", around, tag, marked[position:end])
            position = end + len(closing)
        elif len(around) == _DEEPEST:
            raise invalid(f"tags nest deeper than {_DEEPEST} levels.")
        else:
            around, opened_at = (*around, tag), position
    if around:
        raise invalid(f"<{around[-1].name}> is not closed. A tag that holds nothing is <{around[-1].name}/>.")
    if position < len(marked):
        yield Part(unescaped(marked[position:]), ())


def _tag(match: re.Match[str]) -> Tag:
    tag = Tag(match[2], match[3], _attributes(match[4]), match.start())
    if not tag.number and tag.prefix not in _ATTRIBUTES:
        raise invalid(f"there is no tag <{tag.prefix}>. Write a literal < as &lt;.", valid=list(_ATTRIBUTES))
    allowed = () if match[1] else ("of",) if tag.number else _ATTRIBUTES[tag.prefix]
    if wrong := [name for name, _ in tag.attributes if name not in allowed]:
        raise invalid(f'<{tag.name}> takes no "{wrong[0]}".', valid=list(allowed))
    return tag


def _attributes(text: str) -> tuple[tuple[str, str], ...]:
    pairs = re.findall(r"""([a-z]+)\s*=\s*("[^"]*"|'[^']*')""", text)
    return tuple((name, unescaped(value[1:-1])) for name, value in pairs)
