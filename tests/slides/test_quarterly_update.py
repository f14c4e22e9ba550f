"""One patch turns last quarter's deck into this quarter's."""

import io
import json
import re

import openpyxl
import pptx
import pytest
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches

from slides.decks import beside, column, parts, titles
from support import build, corpus

PATCH = r"""{"revision": "7652f8b70bade711",
 "operations": [
  {"op": "set_chart_data", "target": "s4/sh4#87df",
   "categories": ["2nd Qtr", "3rd Qtr", "4th Qtr", "1st Qtr"],
   "series": [{"name": "East", "values": [27.4, 90, 20.4, 41.5]},
              {"name": "West", "values": [38.6, 34.6, 31.6, 36.2]},
              {"name": "North", "values": [46.9, 45, 43.9, 52.8]}]},
  {"op": "set_chart_data", "target": "s5/sh4#5589",
   "categories": ["2nd Qtr", "3rd Qtr", "4th Qtr", "1st Qtr"],
   "series": [{"name": "Revenue", "values": [27.4, 90, 20.4, 41.5]}]},
  {"op": "insert_table_column", "target": "s3/sh4#5e16", "after": 3,
   "cells": ["Plan", "210", "34", "1.12", "16%", "58", "420", "265"]},
  {"op": "delete_slide", "target": "s6#9e6a..s7#ea5b"},
  {"op": "import_slides", "file": {"path": "sales.pptx"}, "slides": [1], "after": "s5#768b",
   "look": "destination"},
  {"op": "add_image", "target": "master1#ef1f", "file": {"path": "logo.png"},
   "x": 824, "y": 56, "width": 120, "alt": "Company logo"},
  {"op": "set_theme", "colors": {"accent1": "1F4E79", "accent2": "2E8B8B", "accent3": "C55A11"}},
  {"op": "replace_shape_text", "target": "s2/sh3#d188", "text": "Highlights\nIncome\nRevenue\nOutlook"},
  {"op": "add_animation", "target": "s2/sh3#d188", "effect": "appear", "paragraphs": "all"}]}"""
TITLES = ["Financial Performance", "Agenda", "Highlights", "Income", "Revenue", "Balance Sheet", "Assets"]
BOX = Inches(1), Inches(2), Inches(8), Inches(4)


def last_quarter():
    presentation, data = pptx.Presentation(), CategoryChartData()
    data.categories = ["Q1", "Q2"]
    data.add_series("East", (1, 2))
    kinds = {"Income": "COLUMN_CLUSTERED", "Revenue": "PIE", "Assets": "PIE"}
    for title in TITLES:
        slide = presentation.slides.add_slide(presentation.slide_layouts[1 if title == "Agenda" else 5])
        slide.shapes.title.text = title
        if title == "Agenda":
            slide.placeholders[1].text = "\n".join(TITLES[2:])
        elif title in kinds:
            frame = slide.shapes.add_chart(XL_CHART_TYPE[kinds[title]], *BOX, data)
            frame._element.nvGraphicFramePr.cNvPr.id = 4
        elif title == "Highlights":
            slide.shapes.add_table(8, 3, *BOX)._element.nvGraphicFramePr.cNvPr.id = 4
    return build.saved(presentation)


def update(deck, patch):
    beside(deck, "sales.pptx", build.sample_deck())
    beside(deck, "logo.png", build.png(300, 100))
    deck.apply(*patch["operations"], checked=True, revision=patch["revision"])

    assert titles(deck) == [*TITLES[:5], "Results this quarter"]
    assert column(deck, "series", view="charts") == [each["series"] for each in patch["operations"][:2]]
    books = [openpyxl.load_workbook(io.BytesIO(deck.members[name])) for name in parts(deck, "embeddings")]
    assert [[*book.active.values][4][:2] for book in books] == [("1st Qtr", 41.5)] * 2
    assert deck.texts("s3/sh4/r1/c4", "s3/sh4/r8/c4") == ["Plan", "265"]
    assert column(deck, "alt", "master1", view="images")[-1] == "Company logo"
    assert column(deck, "colors", "s6", view="theme")[0]["accent1"] == "1F4E79"
    assert column(deck, "trigger", "s2", view="animations") == ["on_click"] * 4
    after = {(row[0].partition("#")[0], row[1]): row[-1] for row in deck.document.diff()["rows"]}
    assert "Revenue, 1st Qtr: 41.5" in after["s5/sh4", "chart"]
    assert after["s2", "animation"].startswith("entrance appear sh3/p1 on_click; entrance appear sh3/p2 ")
    assert deck.document.qa()["errors"] == 0


def test_on_a_built_deck(load):
    deck = load(last_quarter())
    checked = re.sub(r"([\w/]+)#[0-9a-f]{4}", lambda found: deck.address(found[1]), PATCH)
    update(deck, json.loads(checked) | {"revision": deck.revision})


@pytest.mark.corpus
def test_word_for_word_on_the_real_deck(load):
    update(load(corpus.FOLDER / "pptx" / "oxsdk-FinanPerf_TP10167117.potx"), json.loads(PATCH))
