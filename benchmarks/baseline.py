"""The same jobs done with python-docx and python-pptx, or a library with their interface; unverified.

python baseline.py replace|outline|copy FILE [OUT OLD NEW]
"""

import os
import sys


def main(job, path, out="", old="", new=""):
    if job == "copy":
        import shutil

        shutil.copyfile(path, out)
        with open(out, "r+b") as file:  # noqa: PTH123 (the floor imports as little as it can)
            os.fsync(file.fileno())
        return
    if path.endswith(".docx"):
        import docx

        document = docx.Document(path)
        paragraphs = document.paragraphs
        titles = (p.text for p in paragraphs if p.style.name.startswith("Heading"))
    else:
        import pptx

        document = pptx.Presentation(path)
        frames = (
            shape.text_frame for slide in document.slides for shape in slide.shapes if shape.has_text_frame
        )
        paragraphs = (paragraph for frame in frames for paragraph in frame.paragraphs)
        titles = (slide.shapes.title.text for slide in document.slides)
    if job == "outline":
        print(list(titles))
        return
    for paragraph in paragraphs:
        if old in paragraph.text:
            for run in paragraph.runs:
                run.text = run.text.replace(old, new)
    document.save(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
