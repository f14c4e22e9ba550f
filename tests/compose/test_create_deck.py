import io
import json
import shutil
from itertools import pairwise
from pathlib import Path

import pptx
import pytest
from pptx.util import Emu

from docpatch import DocpatchError, Document
from docpatch.compose import builtin, spec
from support import build, corpus, validator

EXAMPLES = Path(__file__).parents[2] / "examples"
EXAMPLE = json.loads((EXAMPLES / "deck.json").read_text(encoding="utf-8"))
CHART = {"kind": "bar", "categories": ["a"], "series": [{"values": [1]}]}


@pytest.fixture
def create(tmp_path):
    shutil.copy(EXAMPLES / "ferry.png", tmp_path)

    def run(request, template=None):
        if isinstance(template, bytes):
            (tmp_path / "own.pptx").write_bytes(template)
            template = "own.pptx"
        request = {"slides": request} if isinstance(request, list) else request
        document = Document(tmp_path / "new.pptx", folders=[tmp_path, corpus.FOLDER])
        return document.create(request, template=template, overwrite=True)["file"]

    return run


def texts(slide):
    return [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]


def apart(shapes):
    boxes = sorted((shape.left, shape.left + shape.width) for shape in shapes)
    return all(one[1] <= other[0] for one, other in pairwise(boxes))


@pytest.mark.parametrize("template", ["light", "dark"])
def test_the_example_fills_true_layouts_and_has_no_finding(create, template):
    path = create(EXAMPLE, template)
    slides = pptx.Presentation(path).slides
    assert [slide.slide_layout.name for slide in slides] == [
        "Title", "Key Figures", "Bullets", "Section", "Chart", "Table", "Quote", "Picture with Text",
        "Two Columns", "Bullets",
    ]  # fmt: skip
    assert all(shape.is_placeholder for slide in slides for shape in slide.shapes)
    assert [p.level for p in slides[2].placeholders[1].text_frame.paragraphs] == [0, 1] * 3
    assert slides[2].notes_slide.notes_text_frame.text == EXAMPLE["slides"][2]["notes"]
    assert texts(slides[2])[-2:] == [EXAMPLE["footer"], "3"]
    assert EXAMPLE["footer"] not in texts(slides[0])
    assert Document(path).qa(everything=True)["rows"] == []


@pytest.mark.node
@pytest.mark.parametrize("template", ["light", "dark"])
def test_the_example_has_no_validator_error(create, template):
    assert not validator.errors(create(EXAMPLE, template))


def test_the_example_in_the_schema_works(create):
    assert len(pptx.Presentation(create(spec.schema()["deck"]["example"])).slides) == 2


def test_a_users_deck_gives_its_layouts_and_none_of_its_content(create):
    old = pptx.Presentation()
    slide = old.slides.add_slide(old.slide_layouts[1])
    slide.shapes.title.text = slide.notes_slide.notes_text_frame.text = old.core_properties.subject = "SECRET"
    slide.shapes.add_picture(io.BytesIO(build.png()), Emu(0), Emu(0))
    path = create(
        [*EXAMPLE["slides"][:7], {"layout": "comparison", "left": ["a"], "right": ["b"]}], build.saved(old)
    )
    assert [slide.slide_layout.name for slide in pptx.Presentation(path).slides] == [
        "Title Slide", "Title Only", "Title and Content", "Section Header", *["Title and Content"] * 3,
        "Comparison",
    ]  # fmt: skip
    members = build.unzipped(Path(path).read_bytes())
    assert not [
        name for name, data in members.items() if b"SECRET" in data or "media" in name or "thumb" in name
    ]
    assert [shape.placeholder_format.idx for shape in pptx.Presentation(path).slides[7].placeholders][:2] == [
        2,
        4,
    ]


def test_content_without_a_placeholder_shares_the_room(create):
    slide = {
        "layout": "bullets",
        "title": "T",
        "subtitle": "S",
        "bullets": ["b"],
        "chart": CHART,
        "table": [["x"]],
    }
    path = create({"slides": [slide], "slide_numbers": False})
    shapes = list(pptx.Presentation(path).slides[0].shapes)[1:]
    subtitle = next(shape for shape in shapes if shape.has_text_frame and shape.text_frame.text == "S")
    others = [shape for shape in shapes if shape != subtitle]
    assert len(others) == 3
    assert apart(others)
    assert all(shape.top >= subtitle.top + subtitle.height for shape in others)


@pytest.mark.parametrize("count", [1, 3, 6])
def test_any_number_of_figures_fills_the_width(create, count):
    figures = [{"value": n, "label": f"L{n}"} for n in range(count)]
    deck = pptx.Presentation(create({"slides": [{"title": "T", "figures": figures}], "slide_numbers": False}))
    cards = list(deck.slides[0].shapes)[1:]
    assert [card.text_frame.text for card in cards] == [f"{n}\nL{n}" for n in range(count)]
    assert apart(cards[:3])
    assert cards[0].left == pytest.approx(deck.slide_width - cards[-1].left - cards[-1].width, abs=10)


def test_text_that_overflows_is_shrunk(create):
    path = create([{"title": "T", "bullets": [f"Point {n}" for n in range(11)]}])
    assert b"fontScale" in build.unzipped(Path(path).read_bytes())["ppt/slides/slide1.xml"]
    assert Document(path).qa(everything=True)["errors"] == 0


def test_own_operations_address_the_new_deck(create):
    change = {"op": "replace_shape_text", "target": "s2/title", "text": "Changed"}
    request = {
        "slides": [{"title": "A"}, {"title": "B"}],
        "operations": [change],
        "theme": {"body_font": "Georgia"},
    }
    path = create(request)
    assert pptx.Presentation(path).slides[1].shapes.title.text == "Changed"
    assert b"Georgia" in build.unzipped(Path(path).read_bytes())["ppt/theme/theme1.xml"]


@pytest.mark.parametrize(
    ("more", "place"),
    [
        ({"slides": [{}, {"chart": CHART | {"kind": "colum"}}]}, "slides[1].chart"),
        ({"slides": [{"right": {"chart": CHART | {"categories": ["a", "b"]}}}]}, "slides[0].right.chart"),
        ({"slides": [{"image": "missing.png"}]}, "slides[0].image"),
        ({"slides": [{"table": {"rows": [["a"]], "target": "s1"}}]}, "slides[0].table"),
        ({"slides": [{"layout": "bulets"}]}, "slides[0].layout"),
        ({"slides": [{"attribution": "Nobody"}]}, "slides[0]"),
        ({"slides": [{"titel": "T"}]}, "slides[0]"),
        ({"operations": [{"op": "delete_slide", "target": "s9"}]}, "operations[0]"),
        ({"theme": "drak"}, "theme"),
    ],
)
def test_an_error_names_its_place_in_the_spec(create, tmp_path, more, place):
    with pytest.raises(DocpatchError) as caught:
        create({"slides": [{"title": "T"}]} | more)
    assert place in caught.value.message
    assert "operation_index" not in caught.value.answer()
    assert not list(tmp_path.glob("new*"))


def test_a_built_in_template_is_the_same_every_time():
    assert all(builtin.load(name) == builtin.load(name) is not None for name in builtin.names())
    assert builtin.load("other") is None


@pytest.mark.corpus
@pytest.mark.parametrize("template", [f for f in corpus.files("pptx") if f.suffix in (".potx", ".potm")][::3])
def test_real_templates(create, template):
    slides = pptx.Presentation(create(EXAMPLE, template)).slides  # It opens only as a .pptx.
    assert len(slides) == 10
    assert all(
        own["title"] in texts(slide)
        for own, slide in zip(EXAMPLE["slides"], slides, strict=True)
        if "title" in own
    )


def test_a_column_has_its_heading_above_an_object_and_lists_nest(create):
    slide = {"title": "T", "left": ["a", ["b", ["c"]]], "right": {"heading": "H", "chart": CHART}}
    shapes = pptx.Presentation(create({"slides": [slide], "slide_numbers": False})).slides[0].shapes
    _, left, chart, heading = shapes
    assert [p.level for p in left.text_frame.paragraphs] == [0, 1, 2]
    assert (heading.text_frame.text, heading.left) == ("H", chart.left)
    assert heading.top + heading.height <= chart.top


@pytest.mark.parametrize("fault", ["one index", "no boxes"])
def test_columns_stay_apart_in_layouts_that_other_programs_wrote(create, fault):
    old = pptx.Presentation()
    for shape in list(old.slide_layouts[3].placeholders)[1:3]:
        if fault == "one index":
            shape._element.ph.set("idx", "1")
        else:
            shape._element.spPr.remove(shape._element.spPr.xfrm)
    request = {"slides": [{"title": "T", "left": ["a"], "right": ["b"]}], "slide_numbers": False}
    _, *columns = pptx.Presentation(create(request, build.saved(old))).slides[0].shapes
    assert len(columns) == 2
    assert apart(columns)


BOARD = json.loads((EXAMPLES / "board.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("template", ["light", "dark"])
def test_the_board_deck_is_clean_and_fills_its_slides(create, template):
    path = create(BOARD, template)
    assert Document(path).qa(everything=True)["rows"] == []
    deck = pptx.Presentation(path)
    for slide in list(deck.slides)[2:]:
        content = [shape for shape in slide.shapes if shape.top < deck.slide_height * 0.9]
        assert max(shape.top + shape.height for shape in content) > deck.slide_height * 0.7
    assert Document(path).inspect("s2/body", view="format", fields=["size"])["rows"][0][-1] == 28


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("name", "layout"),
    [("msworkshop-azure-functions-slides.pptx", "content_layout"), ("poi-60810.pptx", "Title and Content")],
)
def test_the_board_deck_is_clean_on_a_branded_deck(create, name, layout):
    path = create(BOARD, corpus.FOLDER / "pptx" / name)
    assert Document(path).qa(everything=True)["rows"] == []
    deck = pptx.Presentation(path)
    assert deck.slides[1].slide_layout.name == layout
    assert next(shape for shape in deck.slides[3].shapes if shape.has_chart).height > deck.slide_height / 2


def test_an_album_and_a_long_list_need_no_coordinates(create):
    album = ["ferry.png", {"path": "ferry.png", "caption": "At sea", "alt": "A ferry"}]
    path = create(
        [
            {"title": "Fleet", "album": album},
            {"title": "Log", "bullets": list("abcdefghijkl"), "continue": True},
        ]
    )
    assert [slide.shapes.title.text for slide in pptx.Presentation(path).slides] == ["Fleet", "Log", "Log"]
    assert Document(path).qa(everything=True)["errors"] == 0


def test_a_word_outline_gives_slides(create, tmp_path):
    blocks = [
        build.p(text, properties="" if level is None else f'<w:outlineLvl w:val="{level}"/>')
        for text, level in [("Plan", 0), ("Costs", 1), ("Lower", None), ("Prices", 0)]
    ]
    (tmp_path / "plan.docx").write_bytes(build.word(*blocks, build.table(["Item", "Fee"], ["Tea", "2"])))
    first, second = pptx.Presentation(create({"outline": "plan.docx"})).slides
    assert [(p.text, p.level) for p in first.placeholders[1].text_frame.paragraphs] == [
        ("Costs", 0),
        ("Lower", 1),
    ]
    assert (second.shapes.title.text, second.shapes[1].table.cell(1, 0).text) == ("Prices", "Tea")


def test_columns_look_alike_where_the_template_has_no_layout_for_them(create):
    old = pptx.Presentation()
    for layout in list(old.slide_layouts)[2:]:
        old.slide_layouts.remove(layout)
    request = {"slides": [{"title": "T", "left": ["a"], "right": ["b"]}], "slide_numbers": False}
    path = create(request, build.saved(old))
    _, *columns = pptx.Presentation(path).slides[0].shapes
    assert [column.text for column in columns] == ["a", "b"]
    assert apart(columns)
    sizes = Document(path).inspect("s1", view="format", fields=["size"])["rows"]
    assert [row[-1] for row in sizes if len(row) > 1 and row[-1]] == [44, 32, 32]


def test_columns_keep_their_order_where_the_right_one_is_wider(create):
    old = pptx.Presentation()
    left, right = list(old.slide_layouts[3].placeholders)[1:3]
    left.left, left.top, left.width, left.height = 457200, 1600200, 2400000, 4500000
    right.left, right.top, right.width, right.height = 3000000, 1600200, 5600000, 4500000
    path = create([{"title": "T", "left": ["a"], "right": ["b"]}], build.saved(old))
    columns = [shape for shape in pptx.Presentation(path).slides[0].shapes if shape.text in ("a", "b")]
    assert [shape.text for shape in sorted(columns, key=lambda shape: shape.left)] == ["a", "b"]
