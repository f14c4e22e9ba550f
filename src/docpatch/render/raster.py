"""Reads PDF: pages as pictures, named places, and several files as one."""

import ctypes
import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

import pypdfium2
from PIL import Image
from pypdfium2 import raw

from docpatch.errors import DocpatchError
from docpatch.protocol import cancellation

PIXELS = 50_000_000

_turn = threading.RLock()  # PDFium serves one thread at a time.


class Point(NamedTuple):
    page: int
    """Counted from 1."""
    x_pt: float
    y_pt: float


@contextmanager
def _opened(pdf: bytes) -> Iterator[pypdfium2.PdfDocument]:
    with _turn:
        try:
            with closing(pypdfium2.PdfDocument(pdf)) as document:
                yield document
        except pypdfium2.PdfiumError:
            message = "The application gave a PDF that cannot be read. Clear the cache and try again."
            raise DocpatchError("RENDER_FAILED", message) from None


def page_count(pdf: bytes) -> int:
    with _opened(pdf) as document:
        return len(document)


def require_drawable(width_px: int, height_px: int, dpi: int) -> None:
    if (pixels := width_px * height_px) > PIXELS:
        message = (
            f"At {dpi} dpi the picture has {pixels:,} pixels; the limit is {PIXELS:,}. Use a lower --dpi."
        )
        raise DocpatchError("LIMIT_EXCEEDED", message)


def picture(pdf: bytes, page: int, dpi: int, size_px: tuple[int, int] | None = None) -> Image.Image:
    """A page, counted from 1. Applications round a page's size, so a slide's exact one can be given."""
    cancellation.check()
    with _opened(pdf) as document, closing(document[page - 1]) as drawn:
        width, height = size_px or [max(1, round(side_pt * dpi / 72)) for side_pt in drawn.get_size()]
        require_drawable(width, height, dpi)
        with closing(pypdfium2.PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRx)) as bitmap:
            raw.FPDFBitmap_FillRect(bitmap, 0, 0, width, height, 0xFFFFFFFF)
            raw.FPDF_RenderPageBitmap(bitmap, drawn, 0, 0, width, height, 0, 0)
            return Image.frombytes("RGB", (width, height), bitmap.buffer, "raw", "BGRX", bitmap.stride)


def png(image: Image.Image) -> bytes:
    out = io.BytesIO()
    image.save(out, "PNG", compress_level=3)
    return out.getvalue()


def named_points(pdf: bytes) -> dict[str, Point]:
    """Where each named destination is."""
    points = {}
    with _opened(pdf) as document:
        for index in range(raw.FPDF_CountNamedDests(document)):
            name = ctypes.create_string_buffer(1024)
            size = ctypes.c_long(len(name))
            destination = raw.FPDF_GetNamedDest(document, index, name, size)
            if destination and size.value > 0:
                view = (ctypes.c_float * 4)()
                raw.FPDFDest_GetView(destination, ctypes.c_ulong(), view)
                page = raw.FPDFDest_GetDestPageIndex(document, destination) + 1
                points[name.raw[: size.value - 2].decode("utf-16-le", "replace")] = Point(page, *view[:2])
    return points


def text(pdf: bytes, page: int) -> str:
    with _opened(pdf) as document, closing(document[page - 1]) as drawn:
        return str(drawn.get_textpage().get_text_range())


def joined(selections: Sequence[tuple[bytes, Sequence[int]]]) -> bytes:
    """One PDF of the chosen pages, counted from 1, of several."""
    out = io.BytesIO()
    with _turn, closing(pypdfium2.PdfDocument.new()) as result:
        for pdf, pages in selections:
            with _opened(pdf) as document:
                result.import_pages(document, [page - 1 for page in pages])
        result.save(out)
    return out.getvalue()
