"""The kinds of file that docpatch opens, told by the main part's content type."""

from typing import Literal

from docpatch.errors import DocpatchError

Format = Literal["word", "slides"]

_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml."
_SLIDES = "application/vnd.openxmlformats-officedocument.presentationml."

MAIN_TYPES = {
    ".docx": _WORD + "document.main+xml",
    ".dotx": _WORD + "template.main+xml",
    ".docm": "application/vnd.ms-word.document.macroEnabled.main+xml",
    ".dotm": "application/vnd.ms-word.template.macroEnabledTemplate.main+xml",
    ".pptx": _SLIDES + "presentation.main+xml",
    ".potx": _SLIDES + "template.main+xml",
    ".ppsx": _SLIDES + "slideshow.main+xml",
    ".pptm": "application/vnd.ms-powerpoint.presentation.macroEnabled.main+xml",
    ".potm": "application/vnd.ms-powerpoint.template.macroEnabled.main+xml",
    ".ppsm": "application/vnd.ms-powerpoint.slideshow.macroEnabled.main+xml",
}


def extension_of(main_type: str | None) -> str:
    for extension, content_type in MAIN_TYPES.items():
        if content_type.lower() == (main_type or "").lower():
            return extension
    what = "an Excel workbook" if "sheet" in (main_type or "") else "not a Word or PowerPoint file"
    raise DocpatchError("UNSUPPORTED_FILE", f"This is {what}. Give a .docx or .pptx file.")


def format_of(extension: str) -> Format:
    return "word" if extension.lower().startswith(".do") else "slides"
