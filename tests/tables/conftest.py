import pytest

from cases.tables import Table, tables
from support import build


class Sheet:
    """A table of 3 rows and 3 columns, with the texts a to i, in a document or on a slide."""

    def __init__(self, driver):
        self.driver = driver
        self.is_word = driver.path.suffix == ".docx"
        rows = [list("abc"), list("def"), list("ghi")]
        driver.apply(
            {"op": "add_table", "target": None if self.is_word else "s1", "rows": rows, "width": 600}
        )
        self.at = tables(driver)[0]

    def request(self, op, inside="", **fields):
        target = "..".join(f"{self.at}/{end}" for end in inside.split("..")) if inside else self.at
        return {"op": op, "target": target, **fields}

    def do(self, op, inside="", **fields):
        return self.driver.apply(self.request(op, inside, **fields))

    @property
    def table(self):
        return Table(self.driver, self.at)

    @property
    def picture(self):
        """Row by row, each grid place as its cell's text; "." is empty and "~" covered."""
        table = self.table
        texts = {place: text.replace("\n", "+") or "." for place, (text, _) in table.cells.items()}
        columns = range(1, table.columns + 1)
        return " / ".join(" ".join(texts.get((r, c), "~") for c in columns) for r in range(1, table.rows + 1))

    def xpath(self, path):
        return self.driver.xpath(path, "word/document.xml" if self.is_word else "ppt/slides/slide1.xml")


@pytest.fixture
def in_word(load):
    return Sheet(load(build.word(build.p("Text"))))


@pytest.fixture
def on_slide(load):
    return Sheet(load(build.deck(build.ap())))


@pytest.fixture(params=["in_word", "on_slide"])
def sheet(request):
    return request.getfixturevalue(request.param)
