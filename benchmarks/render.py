"""One slide of a 300-slide deck, against LibreOffice converting the whole deck.

Needs LibreOffice and the `test` extra. The first three rows each time a whole new process.
"""

import io
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import pptx
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from docpatch.formats import open_model
from docpatch.package.package import Package
from docpatch.render import office, pictures
from docpatch.render.applications import installation

SLIDES = 300
RUNS = 4  # As many as there are kinds of slide, so that each is measured once.
WORDS = ["revenue", "margin", "growth", "region", "quarter", "forecast", "pipeline", "retention", "cost"]
COMMAND = [sys.executable, "-m", "docpatch"]


def build(path: Path) -> None:
    """Slides of bullets, a picture, a table and a chart, in turn."""
    chance = random.Random(1)
    deck = pptx.Presentation()
    frame = [Inches(side) for side in (1, 1.8, 8, 5)]
    for number in range(SLIDES):
        slide = deck.slides.add_slide(deck.slide_layouts[5 if number % 4 else 1])
        slide.shapes.title.text = f"{number + 1}. {' '.join(chance.sample(WORDS, 3))}"
        if number % 4 == 0:
            slide.placeholders[1].text = "\n".join(" ".join(chance.sample(WORDS, 5)) for _ in range(5))
        elif number % 4 == 1:
            photo = io.BytesIO()
            Image.frombytes("RGB", (32, 20), chance.randbytes(1920)).resize((1280, 800)).save(photo, "JPEG")
            slide.shapes.add_picture(photo, *frame)
        elif number % 4 == 2:
            for cell in slide.shapes.add_table(6, 4, *frame).table.iter_cells():
                cell.text = chance.choice(WORDS)
        else:
            data = CategoryChartData()
            data.categories = WORDS[:4]
            data.add_series("Plan", chance.sample(range(100), 4))
            slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *frame, data)
    deck.save(str(path))


def median_s(job: Callable[[int], object]) -> float:
    """The first run sets up the profile, and is not counted."""
    times = []
    for run in range(RUNS + 1):
        started = time.perf_counter()
        job(run)
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def main(folder: Path) -> None:
    os.environ["DOCPATCH_CACHE_DIR"] = str(folder / "cache")
    deck = folder / "deck.pptx"
    build(deck)
    soffice = [str(installation.require()), f"-env:UserInstallation={(folder / 'profile').as_uri()}"]

    def whole(_: int) -> None:
        command = [*soffice, "--headless", "--convert-to", "pdf", "--outdir", str(folder), str(deck)]
        subprocess.run(command, check=True, capture_output=True)

    def one(run: int, **environment: str) -> None:
        command = [*COMMAND, "render", str(deck), f"s{150 + run}"]
        done = subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
        assert Path(json.loads(done.stdout)["images"][0]).is_file()

    def warm(run: int) -> None:
        with Package(deck) as package:
            pictures.render(
                open_model(package),
                [f"s{200 + run}"],
                baseline=None,
                changed=False,
                out=None,
                allowed_risks=(),
                overwrite=False,
            )

    rows = {"LibreOffice, whole deck to PDF": median_s(whole), "docpatch render, one slide": median_s(one)}
    # With no application to be found, a repeat that started one would fail.
    rows["the same again, with no application"] = median_s(lambda run: one(run, DOCPATCH_SOFFICE="none"))
    with office.keep_warm():
        rows["one slide, in a warm host"] = median_s(warm)
    print(f"{SLIDES} slides, LibreOffice {office.status()['libreoffice']['version']}, median of {RUNS}")
    for name, seconds in rows.items():
        print(f"{name:38}{seconds:7.2f} s {seconds / next(iter(rows.values())):7.1%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
