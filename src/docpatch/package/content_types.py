"""`[Content_Types].xml`: the type of every part."""

from functools import lru_cache

from docpatch.package import xml
from docpatch.package.namespaces import CT
from docpatch.package.xml import Element

PART = "[Content_Types].xml"


@lru_cache(maxsize=32_768)
def key(name: str) -> str:
    """A part name in a form for comparing, since case and percent-encoding do not count."""
    if "%" in name:
        from urllib.parse import unquote

        name = unquote(name)
    return name.lstrip("/").lower()


class ContentTypes:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._defaults = {e.get("Extension", "").lower(): e.get("ContentType") for e in root.iter(CT.Default)}
        self.overrides = {key(entry.get("PartName", "")): entry for entry in root.iter(CT.Override)}

    def of(self, part: str) -> str | None:
        override = self.overrides.get(key(part))
        return self._defaults.get(_extension(part)) if override is None else override.get("ContentType")

    def cover(self, part: str, content_type: str) -> None:
        if self.of(part) == content_type:
            return
        extension = _extension(part)
        if (override := self.overrides.get(key(part))) is not None:
            override.set("ContentType", content_type)
        elif extension not in self._defaults and extension not in ("xml", "bin", ""):
            self._root.insert(0, xml.make(CT.Default, {"Extension": extension, "ContentType": content_type}))
            self._defaults[extension] = content_type
        else:
            override = xml.make(CT.Override, {"PartName": "/" + part, "ContentType": content_type})
            self._root.append(override)
            self.overrides[key(part)] = override

    def forget(self, part: str) -> None:
        if (override := self.overrides.pop(key(part), None)) is not None:
            self._root.remove(override)


def _extension(part: str) -> str:
    _, dot, extension = part.rpartition("/")[2].rpartition(".")
    return extension.lower() if dot else ""
