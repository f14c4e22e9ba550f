"""Audio and video on slides."""

from typing import ClassVar

from docpatch.drawing import picture_files
from docpatch.drawing.placement import Placement
from docpatch.errors import DocpatchError
from docpatch.package import limits, order, xml
from docpatch.package.media_metadata import without_metadata
from docpatch.package.namespaces import P14, A, P, R
from docpatch.protocol.edit import Edit
from docpatch.protocol.fields import File
from docpatch.protocol.model import Node
from docpatch.protocol.operation import Operation
from docpatch.protocol.units import EMU_PER_PIXEL
from docpatch.slides.motion import media_files, playback
from docpatch.slides.motion.playback import Playback
from docpatch.slides.objects import insertion, shapes

_MEDIA = "http://schemas.microsoft.com/office/2007/relationships/media"
_PICTURE = """
<p:pic><p:nvPicPr><p:cNvPr id="0" name=""><a:hlinkClick r:id="" action="ppaction://media"/></p:cNvPr>
<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr>
<p:nvPr><p:extLst><p:ext uri="{DAA4B4D4-6D71-4841-9C94-3DE7FCFB9230}"/></p:extLst></p:nvPr></p:nvPicPr>
<p:blipFill><a:blip/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
<p:spPr><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></p:spPr></p:pic>"""
_ICON_EMU = 64 * EMU_PER_PIXEL


class AddMedia(Placement, tag="add_media", kw_only=True):
    """Embed audio or video (MP4, MOV, WMV, MP3, M4A, WAV) on a slide. `poster` is the picture shown before it plays."""

    risk = "medium_high"
    example: ClassVar = {
        "target": "s3#9f2c",
        "file": {"path": "demo.mp4"},
        "playback": {"start": "automatic", "loop": True},
    }

    file: File
    poster: File | None = None
    playback: Playback | None = None
    name: str | None = None
    alt: str | None = None

    def run(self, edit: Edit) -> Node:
        data = without_metadata(edit.file(self.file, limits.MEDIA_BYTES))
        media = media_files.recognise(data, self.file.path or self.file.ref or "")
        poster = (
            picture_files.load(edit, self.poster)
            if self.poster
            else picture_files.decode(media_files.poster(media), "the poster")
        )
        aspect = media.size[0] / media.size[1] if media.size else poster.aspect
        height = 540 * EMU_PER_PIXEL if media.kind == "video" else _ICON_EMU
        role = "media" if media.kind == "video" else ""
        spot = insertion.spot(
            edit, self, (max(1, round(height * aspect)), height), role=role, keep_aspect=True
        )
        part, shape = spot.page.part, xml.fragment(_PICTURE)
        stored = edit.steps.add_part(f"ppt/media/media{{}}.{media.extension}", data, media.content_type)
        shape[0][2][0][0].append(xml.make(P14.media, {R.embed: edit.steps.relate(part, _MEDIA, stored)}))
        order.insert(
            shape[0][2],
            xml.make(A(f"{media.kind}File"), {R.link: edit.steps.relate(part, media.kind, stored)}),
        )
        shape[1][0].set(R.embed, picture_files.embed(edit, part, poster))
        if self.alt:
            shapes.properties(shape).set("descr", self.alt)
        node = insertion.add(edit, spot, shape, media.kind.capitalize(), self.name)
        playback.write(edit, node, self.playback or Playback(), usual_start="in_sequence")
        return node


class FormatMedia(Operation, tag="format_media", kw_only=True):
    """Change how audio or video plays, or its poster. What is left out stays."""

    risk = "medium"
    example: ClassVar = {"target": "s3/sh7#51c8", "playback": {"volume": 0.5, "trim_start": 2000}}

    poster: File | None = None
    playback: Playback | None = None

    def run(self, edit: Edit) -> None:
        node = edit.target("shape")
        if shapes.kind(node.element) not in ("audio", "video"):
            raise DocpatchError("INVALID_REQUEST", f"{edit.model.path(node)} is neither audio nor video.")
        if self.poster is None and self.playback in (None, Playback()):
            raise DocpatchError("INVALID_REQUEST", 'Give "playback" or "poster".')
        if self.poster:
            picture = picture_files.load(edit, self.poster)
            fill = edit.steps.ensure(node.element, P.blipFill)
            id_ = picture_files.embed(edit, node.part, picture)
            edit.steps.remove(*xml.children(fill))
            stretch = xml.make(A.stretch, None, xml.make(A.fillRect))
            edit.steps.insert([xml.make(A.blip, {R.embed: id_}), stretch], into=fill)
            picture_files.confirm_shown(edit, node.part, id_, picture)
        if self.playback:
            playback.write(edit, node, self.playback)
