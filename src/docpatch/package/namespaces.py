"""Element and attribute names. `W.p` is the qualified name of `w:p`; `W.del_` that of `w:del`."""

_MAIN = "http://schemas.openxmlformats.org/"
_OFFICE = "http://schemas.microsoft.com/office/"

URIS = {
    "a": _MAIN + "drawingml/2006/main",
    "a14": _OFFICE + "drawing/2010/main",
    "a16": _OFFICE + "drawing/2014/main",
    "ac": _OFFICE + "drawing/2013/main/command",
    "asvg": _OFFICE + "drawing/2016/SVG/main",
    "c": _MAIN + "drawingml/2006/chart",
    "c14": _OFFICE + "drawing/2007/8/2/chart",
    "c15": _OFFICE + "drawing/2012/chart",
    "c16": _OFFICE + "drawing/2014/chart",
    "cp": _MAIN + "package/2006/metadata/core-properties",
    "ct": _MAIN + "package/2006/content-types",
    "cx": _OFFICE + "drawing/2014/chartex",
    "dc": "http://purl.org/dc/elements/1.1/",
    "dcterms": "http://purl.org/dc/terms/",
    "dgm": _MAIN + "drawingml/2006/diagram",
    "ds": _MAIN + "officeDocument/2006/customXml",
    "dsp": _OFFICE + "drawing/2008/diagram",
    "ep": _MAIN + "officeDocument/2006/extended-properties",
    "m": _MAIN + "officeDocument/2006/math",
    "mc": _MAIN + "markup-compatibility/2006",
    "o": "urn:schemas-microsoft-com:office:office",
    "op": _MAIN + "officeDocument/2006/custom-properties",
    "p": _MAIN + "presentationml/2006/main",
    "p14": _OFFICE + "powerpoint/2010/main",
    "p15": _OFFICE + "powerpoint/2012/main",
    "p188": _OFFICE + "powerpoint/2018/8/main",
    "pc": _OFFICE + "powerpoint/2013/main/command",
    "pic": _MAIN + "drawingml/2006/picture",
    "r": _MAIN + "officeDocument/2006/relationships",
    "rel": _MAIN + "package/2006/relationships",
    "v": "urn:schemas-microsoft-com:vml",
    "vt": _MAIN + "officeDocument/2006/docPropsVTypes",
    "w": _MAIN + "wordprocessingml/2006/main",
    "w14": _OFFICE + "word/2010/wordml",
    "w15": _OFFICE + "word/2012/wordml",
    "w16cex": _OFFICE + "word/2018/wordml/cex",
    "w16cid": _OFFICE + "word/2016/wordml/cid",
    "wp": _MAIN + "drawingml/2006/wordprocessingDrawing",
    "wps": _OFFICE + "word/2010/wordprocessingShape",
    "x": _MAIN + "spreadsheetml/2006/main",
    "xml": "http://www.w3.org/XML/1998/namespace",
    "xsi": "http://www.w3.org/2001/XMLSchema-instance",
}
PREFIXES = {uri: prefix for prefix, uri in URIS.items()}


class Namespace:
    def __init__(self, prefix: str) -> None:
        self._braced = f"{{{URIS[prefix]}}}"

    def __getattr__(self, local: str) -> str:
        name = self(local.rstrip("_"))
        setattr(self, local, name)
        return name

    def __call__(self, local: str) -> str:
        return self._braced + local


def qualified(name: str) -> str:
    """The qualified form of a name such as "w:p"."""
    prefix, _, local = name.partition(":")
    return f"{{{URIS[prefix]}}}{local}"


def local_name(name: str) -> str:
    return name.rpartition("}")[2]


A, C, CT, DGM, DSP, M, MC = map(Namespace, ["a", "c", "ct", "dgm", "dsp", "m", "mc"])
P, P14, PIC, R, REL, V, XML = map(Namespace, ["p", "p14", "pic", "r", "rel", "v", "xml"])
W, W14, W15, WP = map(Namespace, ["w", "w14", "w15", "wp"])

SYMBOL_FONTS = frozenset(("Symbol", "Wingdings", "Wingdings 2", "Wingdings 3", "Webdings"))
"""Their text is read through `symbols`."""
