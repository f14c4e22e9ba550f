"""Files that link to a loopback server and to a local file, both made by the test."""

import gzip
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import docx
import pytest

from docpatch.errors import DocpatchError
from docpatch.package import risks, xml
from docpatch.package.namespaces import A, R
from docpatch.package.package import Package
from docpatch.render import copies, office, pdf, raster, risk_gate
from docpatch.render.applications import libreoffice, profile
from docpatch.render.applications.libreoffice import LibreOffice
from support.rendering import deck_of, members, model_of, page_texts, red_pixels, red_png, render, saved

WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
SVG = """<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink" width="40" height="40">
<image x:href="{}" width="40" height="40"/></svg>"""
VML = '<w:p><w:r><w:pict><v:shape style="width:60pt;height:60pt"><v:imagedata {}/></v:shape></w:pict></w:r></w:p>'


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(red_png())

        def log_message(self, *_):
            running.requests.append(self.requestline)

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests, running.url = [], f"http://127.0.0.1:{running.server_port}/linked.png"
        threading.Thread(target=running.serve_forever, args=[0.01], daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def addresses(server, tmp_path):
    (tmp_path / "linked.png").write_bytes(red_png())
    return [server.url, (tmp_path / "linked.png").as_uri()]


@pytest.fixture
def trusting_profile(monkeypatch):
    """The copy must be safe by itself, as the settings differ between versions of LibreOffice."""
    monkeypatch.setattr(profile, "_SETTINGS", {})


def field(*code, result="Saved result"):
    mark = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    runs = "".join(f'<w:r><w:instrText xml:space="preserve">{piece}</w:instrText></w:r>' for piece in code)
    return f"<w:p>{mark('begin')}{runs}{mark('separate')}<w:r><w:t>{result}</w:t></w:r>{mark('end')}</w:p>"


def word_package(*blocks):
    package = Package(saved(docx.Document()), editable=True)
    add(package, *blocks)
    return package


def add(package, *blocks):
    package.xml(package.main)[0][:0] = map(xml.fragment, blocks)


def link_pictures(package, part, addresses):
    kinds = [(kind, address) for kind in ("image", "hyperlink") for address in addresses]
    for blip, (kind, address) in zip(package.xml(part).iter(A.blip), kinds, strict=True):
        del blip.attrib[R.embed]
        blip.set(R.link, package.relate(part, kind, address, external=True))


def linked_deck(addresses):
    deck = deck_of("Linked")
    for index in range(4):
        deck.slides[0].shapes.add_picture(io.BytesIO(red_png()), index * 900_000, 3_000_000)
    package = Package(saved(deck), editable=True)
    link_pictures(package, "ppt/slides/slide1.xml", addresses)
    return package.to_bytes()


def linked_document(addresses, nested=True):
    document = docx.Document()
    for _ in range(4):
        document.add_picture(io.BytesIO(red_png()))
    package = Package(saved(document), editable=True)
    main = package.main
    link_pictures(package, main, addresses)
    for number, address in enumerate(addresses):
        svg = SVG.format(address)
        package.write(f"word/media/drawing{number}.png", svg.encode(), "image/png")
        package.write(f"word/media/packed{number}.svgz", gzip.compress(svg.encode()), "image/svg+xml")
        package.write(
            f"word/chunk{number}.html", f'<html><img src="{address}"/></html>'.encode(), "text/html"
        )
        ids = [
            package.relate(main, "image", f"word/media/{n}")
            for n in (f"drawing{number}.png", f"packed{number}.svgz")
        ]
        ids.append(package.relate(main, "image", address, external=True))
        add(package, *(VML.format(f'r:id="{id_}"') for id_ in ids), VML.format(f'src="{address}"'))
        add(package, f'<w:altChunk r:id="{package.relate(main, "aFChunk", f"word/chunk{number}.html")}"/>')
        add(package, field(" INCLUDE", f'PICTURE "{address}" \\d'), field(f'DDEAUTO soffice "{address}" x'))
        add(
            package,
            f'<w:p><w:fldSimple w:instr="INCLUDETEXT {address}"><w:r><w:t>Saved</w:t></w:r></w:fldSimple></w:p>',
        )
        source = package.relate("word/settings.xml", "mailMergeSource", address, external=True)
        merge = f'<w:mailMerge><w:query w:val="SELECT * FROM {address}"/><w:dataSource r:id="{source}"/></w:mailMerge>'
        package.xml("word/settings.xml").append(xml.fragment(merge))
        package.relate("word/fontTable.xml", "font", address, external=True)
    if nested:
        package.write("word/chunk.docx", linked_document(addresses, nested=False), WORD)
        add(package, f'<w:altChunk r:id="{package.relate(main, "aFChunk", "word/chunk.docx")}"/>')
    return package.to_bytes()


def everything_in(data):
    parts = members(data).values()
    return b"".join(everything_in(part) if part.startswith(b"PK") else part for part in parts)


@pytest.mark.office
@pytest.mark.usefixtures("trusting_profile")
@pytest.mark.parametrize(("build", "format_"), [(linked_deck, "slides"), (linked_document, "word")])
def test_links_are_not_followed_even_with_the_risk_allowed(build, format_, server, addresses):
    data = build(addresses)
    with office.keep_warm():
        answer = render(data, allowed_risks=risks.ACTIVE)
        pdf.reopen([Package(data)], risks.ACTIVE, LibreOffice())
        assert server.requests == [] and not any(map(red_pixels, answer["images"]))
        assert "not fetched" in answer["warnings"][0]

        # The test can fail: given the file itself, the application follows both kinds of link.
        libreoffice.to_pdf([data], format_)
        assert server.requests
        (unsafe,) = libreoffice.to_pdf([build(addresses[1:] * 2)], format_)
        last_page = raster.picture(unsafe, raster.page_count(unsafe), 48)
        assert red_pixels(io.BytesIO(raster.png(last_page)))


def test_the_copy_names_no_linked_file_at_any_depth(addresses):
    data = linked_document(addresses)
    copy = everything_in(copies.Copy(Package(data)).to_bytes())
    assert b"linked.png" in everything_in(data) and b"linked.png" not in copy
    assert copy.count(b"Saved result") == 8


def test_macros_and_objects_stay_out_of_the_copy_and_hyperlinks_stay_in():
    package = word_package()
    for kind in ("vbaProject", "oleObject", "control", "package", "unheardOf"):
        package.write(f"word/{kind}.bin", b"\xd0\xcf\x11\xe0 payload", "application/octet-stream")
        package.relate(package.main, kind, f"word/{kind}.bin")
    link = package.relate(package.main, "hyperlink", "https://example.com/", external=True)
    add(package, f'<w:p><w:hyperlink r:id="{link}"/></w:p>')
    copy = everything_in(copies.Copy(package).to_bytes())
    assert b"payload" not in copy and b"https://example.com/" in copy


@pytest.mark.office
def test_a_file_name_field_does_not_show_the_copy():
    package = word_package(field("FILENAME \\p", result="contract.docx"))
    assert page_texts(pdf.to_pdf(model_of(package.to_bytes()), None, (), LibreOffice())) == ["contract.docx"]


def test_what_the_copy_lacks_needs_no_permission(addresses):
    assert risk_gate.require_allowed(Package(linked_document(addresses)), ()) == [
        "external_link",
        "remote_media",
    ]


def test_each_risk_left_in_the_copy_must_be_allowed(addresses, monkeypatch):
    data = linked_document(addresses)
    monkeypatch.setattr(copies.Copy, "to_bytes", lambda copy: data)
    for attempt in (
        lambda allowed: render(data, allowed_risks=allowed),
        lambda allowed: render(docx.Document(), baseline=data, allowed_risks=allowed),
        lambda allowed: pdf.to_pdf(model_of(data), None, allowed, LibreOffice()),
        lambda allowed: pdf.reopen([Package(data)], allowed, LibreOffice()),
    ):
        with pytest.raises(DocpatchError, match=r"RISK_BLOCKED.*--allow-risk external_link") as refusal:
            attempt(["remote_media"])
        assert refusal.value.details["risks"] == ["external_link"]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        ([field(" INCLUDE", 'PICTURE "a.png"')], ["remote_media"]),
        ([field("PAGE"), field("link Excel.Sheet.12 a.xlsx")], ["external_link"]),
        ([VML.format('src="a.png"')], ["remote_media"]),
        ([field('ADDIN ZOTERO_ITEM {"title":"A database of import duties"}')], []),
        ([field('HYPERLINK "https://example.com/" \\o "A link to it"')], []),
    ],
)
def test_a_field_is_a_risk_by_its_name_alone(blocks, expected):
    assert list(risks.scan(Package(word_package(*blocks).to_bytes()))) == expected
