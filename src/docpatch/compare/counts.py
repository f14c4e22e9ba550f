"""How many tables, pictures, comments and so on each version has."""

import re
from collections import Counter

from docpatch.package.namespaces import local_name
from docpatch.package.package import Package
from docpatch.protocol.model import Model

_WORD_STORIES = ("header", "footer", "footnotes", "endnotes")


def between(old: Model | None, new: Model) -> dict[str, int | list[int]]:
    """One number where the versions agree, else the old and the new."""
    after = _of(new)
    before = _of(old) if old else dict.fromkeys(after, 0)
    return {name: count if count == before[name] else [before[name], count] for name, count in after.items()}


def _of(model: Model) -> dict[str, int]:
    return _of_document(model) if model.format == "word" else _of_deck(model)


def _of_document(model: Model) -> dict[str, int]:
    from docpatch.word.model import WordModel

    assert isinstance(model, WordModel)
    package = model.package
    parts = [part for kind in _WORD_STORIES for part in package.related(package.main, kind)]
    markup = [package.blocks.data, *map(package.markup, parts)]
    tags = _tags(markup, rb"tbl|pic|imagedata|fldSimple|sdt|bookmarkStart")
    return {
        "paragraphs": len(model.body),
        "tables": tags["tbl"],
        "images": tags["pic"] + tags["imagedata"],
        "fields": tags["fldSimple"] + tags["begin"],
        "comments": _comments(package),
        "revisions": len(model.counted("revision")),
        "controls": tags["sdt"],
        "headings": len(model.headings),
        "bookmarks": tags["bookmarkStart"] - tags["_GoBack"],
    }


def _comments(package: Package) -> int:
    parts = package.related(package.main, "comments")
    return sum(local_name(str(child.tag)) == "comment" for part in parts for child in package.xml(part))


def _of_deck(model: Model) -> dict[str, int]:
    from docpatch.slides.model import SlidesModel

    assert isinstance(model, SlidesModel)
    package, slides = model.package, model.parts("slide")
    remarks = [part for slide in slides for part in package.related(slide, "comments")]
    tags = _tags([package.markup(part) for part in (*slides, *remarks)], rb"tbl|pic|chart|cm|reply")
    return {
        "slides": len(slides),
        "tables": tags["tbl"],
        "images": tags["pic"],
        "charts": tags["chart"],
        "comments": tags["cm"] + tags["reply"],
    }


def _tags(markup: list[bytes], names: bytes) -> Counter[str]:
    """Counts start tags in the bytes, so that nothing need be parsed. A second copy for older programs is left out."""
    found: Counter[str] = Counter()
    for data in markup:
        if b"Fallback" in data:
            data = re.sub(rb"(?s)<(\w+:Fallback)(?:\s[^<>]*)?(?<!/)>.*?</\1>", b"", data)
        found.update(name.decode() for name in re.findall(rb"<\w+:(%s)[\s/>]" % names, data))
        found["begin"] += len(re.findall(rb"fldCharType=.begin", data))
        found["_GoBack"] += data.count(b'name="_GoBack"')
    return found
