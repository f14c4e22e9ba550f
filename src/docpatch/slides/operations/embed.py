"""Embedding a workbook, a document or a deck on a slide."""

import io
from pathlib import PurePath
from typing import ClassVar

from docpatch.drawing import picture_files, pictures
from docpatch.drawing.placement import Placement
from docpatch.errors import DocpatchError
from docpatch.package import limits, xml
from docpatch.package.namespaces import P, R
from docpatch.package.package import Package
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.slides.objects import images, insertion, shapes, transforms
from docpatch.text.content import Name

_URI = "http://schemas.openxmlformats.org/presentationml/2006/ole"
_ICON_PX = (360, 240)
# By the folder of the main part: the program that opens it, the extension and the kind of content type.
_PROGRAMS = {
    "xl": ("Excel.Sheet.12", "xlsx", "spreadsheetml.sheet", "#1D6F42"),
    "word": ("Word.Document.12", "docx", "wordprocessingml.document", "#2B579A"),
    "ppt": ("PowerPoint.Show.12", "pptx", "presentationml.presentation", "#C43E1C"),
}
_TYPE = "application/vnd.openxmlformats-officedocument.{}"


class EmbedFile(Placement, tag="embed_file", kw_only=True):
    """Embed an .xlsx, .docx or .pptx file on a slide, shown as an icon or as a `picture`. A double click opens it.

    The whole file goes into the deck, hidden sheets and comments included.
    """

    risk = "high"
    example: ClassVar = {"target": "s3#9f2c", "file": {"path": "budget.xlsx"}, "name": "Budget"}

    file: File
    picture: File | None = None
    name: Name | None = None

    def run(self, edit: Edit) -> Node:
        data, label = (
            edit.file(self.file, limits.MEDIA_BYTES),
            self.name or PurePath(self.file.path or self.file.ref or "").name,
        )
        inner = Package(data)
        program, extension, kind, color = _PROGRAMS.get(inner.main.partition("/")[0], ("",) * 4)
        if inner.types.of(inner.main) != _TYPE.format(f"{kind}.main+xml"):
            raise DocpatchError(
                "UNSUPPORTED_FILE",
                f"{label} is no plain .xlsx, .docx or .pptx. Save it as one, without macros.",
            )
        shown = picture_files.load(edit, self.picture) if self.picture else _icon(extension, color)
        spot = insertion.spot(edit, self, shown.size_emu, keep_aspect=True)
        part = spot.page.part
        stored = edit.steps.add_part(f"ppt/embeddings/Object{{}}.{extension}", data, _TYPE.format(kind))
        preview = images.new_picture(edit.package, picture_files.embed(edit, part, shown), pictures.Cut())
        transforms.state(preview, spot.box)
        attributes = {"name": label, R.id: edit.steps.relate(part, "package", stored), "progId": program}
        attributes |= {"imgW": str(spot.box.width), "imgH": str(spot.box.height)} | (
            {} if self.picture else {"showAsIcon": "1"}
        )
        frame = insertion.graphic_frame(_URI, xml.make(P.oleObj, attributes, xml.make(P.embed), preview))
        shapes.properties(frame).set("descr", f"Embedded file: {label}")
        return insertion.add(edit, spot, frame, "Object", label)


def _icon(extension: str, color: str) -> picture_files.Picture:
    from PIL import Image, ImageDraw, ImageFont

    image, out = Image.new("RGB", _ICON_PX, color), io.BytesIO()
    ImageDraw.Draw(image).text(
        (_ICON_PX[0] / 2, _ICON_PX[1] / 2), extension.upper(), "white", ImageFont.load_default(80), "mm"
    )
    image.save(out, "PNG", dpi=(288, 288))
    return picture_files.decode(out.getvalue(), "the icon")
