"""Small packages written with the standard library, for the package and integrity tests."""

import io
import zipfile

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
MAIN = "word/document.xml"


def zipped(members, method=zipfile.ZIP_DEFLATED, out=None, **options):
    out = out or io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in members.items():
            with archive.open(name, "w", **options) as member:
                member.write(data.encode() if isinstance(data, str) else data)
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rels(*links, base=OFFICE):
    """Each link is a kind and a target; ids count from rId1."""
    entries = "".join(
        f'<Relationship Id="rId{n}" Type="{base}/{kind}" Target="{target}"/>'
        for n, (kind, target) in enumerate(links, 1)
    )
    uri = "http://schemas.openxmlformats.org/package/2006/relationships"
    return f'<Relationships xmlns="{uri}">{entries}</Relationships>'


def types(overrides):
    entries = "".join(f'<Override PartName="/{part}" ContentType="{t}"/>' for part, t in overrides.items())
    return (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Default Extension="png" ContentType="image/png"/>{entries}</Types>'
    )


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def document(body):
    return f'<w:document xmlns:w="{W}"><w:body>{body}</w:body></w:document>'


def word(main=None, base=OFFICE):
    """The members of a Word file around its main part."""
    return {
        "[Content_Types].xml": types({MAIN: WORD_TYPE.format("document.main")}),
        "_rels/.rels": rels(("officeDocument", MAIN), base=base),
        MAIN: document(paragraph("Hello")) if main is None else main,
    }
