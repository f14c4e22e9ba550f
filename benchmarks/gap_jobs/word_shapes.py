"""Word files of awkward shapes: the sample that the operations' examples fit, followed by a bulk of one kind."""

import io
import zipfile

from docpatch.compose import sample_files
from docpatch.package.namespaces import W
from gap_jobs.jobs import OUTSIDE, entry

_BY = 'w:author="Editor {}" w:date="2026-02-01T09:00:00Z"'
_FIRST_ID = 1000


def _run(text, properties=""):
    return f'<w:r>{properties and f"<w:rPr>{properties}</w:rPr>"}<w:t xml:space="preserve">{text}</w:t></w:r>'


def _paragraph(*content, properties=""):
    return f"<w:p>{properties and f'<w:pPr>{properties}</w:pPr>'}{''.join(content)}</w:p>"


def _line(number, *more, properties=""):
    return _paragraph(_run(entry(number)), *more, properties=properties)


def _table(rows):
    """`rows` holds the content of each cell."""
    columns = len(rows[0])
    width = f'w:w="{8400 // columns}"'
    cell = f'<w:tc><w:tcPr><w:tcW {width} w:type="dxa"/></w:tcPr>{{}}</w:tc>'.format
    grid = f"<w:tblGrid>{f'<w:gridCol {width}/>' * columns}</w:tblGrid>"
    content = "".join(f"<w:tr>{''.join(map(cell, row))}</w:tr>" for row in rows)
    return f'<w:tbl><w:tblPr><w:tblW w:w="8400" w:type="dxa"/></w:tblPr>{grid}{content}</w:tbl>'


def _control(number, content):
    properties = f'<w:sdtPr><w:tag w:val="field{number}"/><w:id w:val="{_FIRST_ID + number}"/></w:sdtPr>'
    return f"<w:sdt>{properties}<w:sdtContent>{content}</w:sdtContent></w:sdt>"


def _each(size, make):
    return "".join(map(make, range(size)))


def _write(path, body, **additions):
    """`additions` are markup for the end of other parts, by the parts' names."""
    with zipfile.ZipFile(io.BytesIO(sample_files.sample("word"))) as sample:
        parts = {name: sample.read(name) for name in sample.namelist()}

    def insert(name, before, markup):
        head, found, tail = parts[name].rpartition(before.encode())
        parts[name] = head + markup.encode() + found + tail

    if "numbering" in additions:
        parts["word/numbering.xml"] = f'<w:numbering xmlns:w="{W.p[1:-2]}"></w:numbering>'.encode()
        type_ = "application/vnd.openxmlformats-officedocument.wordprocessingml.numbering+xml"
        insert(
            "[Content_Types].xml", "</", f'<Override PartName="/word/numbering.xml" ContentType="{type_}"/>'
        )
        type_ = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/numbering"
        link = f'<Relationship Id="rId99" Type="{type_}" Target="numbering.xml"/>'
        insert("word/_rels/document.xml.rels", "</", link)
    insert("word/document.xml", "<w:sectPr", _paragraph(_run(OUTSIDE)) + body + _paragraph(_run("The end.")))
    for name, markup in additions.items():
        insert(f"word/{name}.xml", "</", markup)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)


def paragraphs(size, path):
    _write(path, _each(max(size, 3), _line))


def long_table(size, path):
    def row(n):
        return [_line(n), *(_paragraph(_run(text)) for text in (n * 37 % 900, "Open", f"{n % 50}.50"))]

    _write(path, _table([row(n) for n in range(size)]))


def nested_tables(size, path):
    """One table that lays out the page, with a table of five rows in each of its rows."""

    def row(n):
        inner = _table([[_line(n + own), _paragraph(_run("Open"))] for own in range(5)])
        return [_paragraph(_run(f"Part {n}")), inner + _paragraph()]

    _write(path, _table([row(n) for n in range(0, size, 5)]))


def many_tables(size, path):
    _write(path, _each(size, lambda n: _table([[_line(n), _paragraph(_run("Open"))]]) + _paragraph()))


def long_cell(size, path):
    _write(path, _table([[_paragraph(_run("Terms")), _each(size, _line)]]))


def long_control(size, path):
    _write(path, _control(0, _each(size, _line)))


def long_paragraph(size, path):
    _write(path, _paragraph(_each(size, lambda n: _run(entry(n) + " ", "<w:i/>" * (n % 2)))))


def revisions(size, path):
    def line(n):
        by = _BY.format(n % 3)
        deleted = f'<w:del w:id="{_FIRST_ID + 2 * n}" {by}><w:r><w:delText>Net.</w:delText></w:r></w:del>'
        return _line(n, deleted, f'<w:ins w:id="{_FIRST_ID + 2 * n + 1}" {by}>{_run("Gross.")}</w:ins>')

    _write(path, _each(size, line))


def comments(size, path):
    def line(n):
        id_ = f'w:id="{_FIRST_ID + n}"'
        end = f"<w:commentRangeEnd {id_}/><w:r><w:commentReference {id_}/></w:r>"
        return _paragraph(f"<w:commentRangeStart {id_}/>", _run(entry(n)), end)

    def comment(n):
        return (
            f'<w:comment w:id="{_FIRST_ID + n}" {_BY.format(1)}>{_paragraph(_run(f"Check {n}."))}</w:comment>'
        )

    _write(path, _each(size, line), comments=_each(size, comment))


def footnotes(size, path):
    def note(n):
        content = _paragraph("<w:r><w:footnoteRef/></w:r>", _run(f" See page {n}, on the 30 days."))
        return f'<w:footnote w:id="{_FIRST_ID + n}">{content}</w:footnote>'

    body = _each(size, lambda n: _line(n, f'<w:r><w:footnoteReference w:id="{_FIRST_ID + n}"/></w:r>'))
    _write(path, body, footnotes=_each(size, note))


def controls(size, path):
    _write(path, _each(size, lambda n: _line(n, _control(n, _run(" Name")))))


def sections(size, path):
    end = _paragraph(properties='<w:sectPr><w:pgSz w:w="11906" w:h="16838"/></w:sectPr>')
    _write(path, _each(size, lambda n: _line(n) + end))


def lists(size, path):
    """A list of its own for every five paragraphs."""
    level = '<w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/>'
    definition = f'<w:abstractNum w:abstractNumId="{{}}"><w:lvl w:ilvl="0">{level}</w:lvl></w:abstractNum>'
    numbering = _each(size // 5, definition.format)
    numbering += _each(
        size // 5, lambda n: f'<w:num w:numId="{n + 1}"><w:abstractNumId w:val="{n}"/></w:num>'
    )
    item = '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{}"/></w:numPr>'.format
    _write(path, _each(size, lambda n: _line(n, properties=item(n // 5 + 1))), numbering=numbering)


def fields(size, path):
    """Each paragraph has a bookmark, and a reference to the bookmark before it."""

    def line(n):
        id_ = f'w:id="{_FIRST_ID + n}"'
        begin, separate, end = (
            f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
        )
        code = f"<w:r><w:instrText>REF Mark{max(n - 1, 0)}</w:instrText></w:r>"
        marked = f'<w:bookmarkStart {id_} w:name="Mark{n}"/>{_run(f" Part {n}")}<w:bookmarkEnd {id_}/>'
        return _line(n, marked, _run(", after"), begin, code, separate, _run(f" Part {max(n - 1, 0)}"), end)

    _write(path, _each(size, line))


def styles(size, path):
    """A style for every five paragraphs. Every other style is a heading's."""

    def style(n):
        parent = "Heading1" if n % 2 else "Normal"
        content = f'<w:name w:val="Own {n}"/><w:basedOn w:val="{parent}"/>'
        return f'<w:style w:type="paragraph" w:customStyle="1" w:styleId="Own{n}">{content}</w:style>'

    body = _each(size, lambda n: _line(n, properties=f'<w:pStyle w:val="Own{n // 5}"/>'))
    _write(path, body, styles=_each(size // 5, style))


def text_boxes(size, path):
    def line(n):
        content = f"<v:textbox><w:txbxContent>{_line(n)}</w:txbxContent></v:textbox>"
        box = f'<v:rect xmlns:v="urn:schemas-microsoft-com:vml" id="Box{n}" style="width:200pt;height:40pt">'
        return _paragraph(_run(f"Aside {n}"), f"<w:r><w:pict>{box}{content}</v:rect></w:pict></w:r>")

    _write(path, _each(size, line))
