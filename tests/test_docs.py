"""The docs are current, their links lead somewhere, and their examples work."""

import json
import re
import runpy
import shlex
import shutil
from pathlib import Path

import docx
import pptx
import pytest

from docpatch import Document
from docpatch.cli import arguments
from docpatch.protocol import patch, registry, schema
from support import build

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
COMMAND = re.compile(r"docpatch \w[^|<>\\]*$")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_reference_is_current():
    generator = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"](), "Run scripts/reference.py"


@pytest.mark.parametrize("name", ["README.md", "README.zh-CN.md"])
def test_the_readme_lists_every_page(name):
    readme = (ROOT / name).read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_readmes_give_the_same_figures():
    def figures(name, heading):
        section = (ROOT / name).read_text(encoding="utf-8").partition(heading)[2].partition("\n## ")[0]
        return sorted(re.findall(r"\d+(?:[.,]\d+)*", section))

    assert figures("README.md", "## Figures") == figures("README.zh-CN.md", "## 实测数据") != []


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    if not (anchor and target.exists()):
        return target.exists()
    headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
    return anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)]+)", prose)
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_commands_in_the_docs_parse():
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [shlex.split(line, comments=True)[1:] for line in lines if COMMAND.match(line)]
    assert len(commands) > 10
    for command in commands:
        arguments.parse(command)


@pytest.mark.parametrize("format_", registry.FORMATS)
def test_every_example_decodes(format_):
    examples = [{"op": name, **kind.example} for name, kind in registry.operations(format_).items()]
    decoded = patch.decode(patch.envelope({"revision": "any", "operations": examples}), format_)
    assert all(schema.summary(type(operation)).endswith(".") for operation in decoded.operations)


def test_patches_in_the_docs_decode():
    found = [
        json.loads(block) for page in PAGES for block in blocks(page, "json") if '"operations":' in block
    ]
    patches = [each for each in found if "revision" in each]
    assert patches
    for each in patches:
        names = {operation["op"] for operation in each["operations"]}
        format_ = next(own for own in registry.FORMATS if names <= registry.operations(own).keys())
        patch.decode(patch.envelope(each), format_)


def test_the_example_patch_applies_to_the_example_contract(load):
    request = json.loads((ROOT / "examples" / "patch.json").read_text(encoding="utf-8"))
    receipt = load(ROOT / "examples" / "contract.docx").document.apply(request)
    assert receipt["verified"] and receipt["changes"][0]["before"] != receipt["changes"][0]["after"]


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Does what a guide says, in a copy of the examples or an empty folder, and returns the last answer."""
    monkeypatch.chdir(tmp_path)

    def steps(name, *, examples=True):
        if examples:
            shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
        page, latest, answer = (ROOT / name).read_text(encoding="utf-8"), {}, None
        found = re.findall(r"(?s)(?:(?:as|保存为) `(\S+)`[:：]\n\n)?```(\w+)\n(.*?)```", page)
        for file, language, block in found:
            if file:
                Path(file).write_text(block.replace("REVISION", latest.get("revision", "")), encoding="utf-8")
            elif language == "json" and '"ok"' in block:
                shown = {k: v for k, v in json.loads(block).items() if k not in ("revision", "review_token")}
                assert {key: json.loads(json.dumps(answer[key])) for key in shown} == shown
            elif language == "sh":
                for line in filter(COMMAND.match, block.splitlines()):
                    words = shlex.split(line.replace("TOKEN", latest.get("review_token", "")))[1:]
                    if words[0] not in ("render", "review"):
                        answer = arguments.parse(words)[0]()
                        assert answer["ok"] and not answer.get("errors"), line
                        latest |= answer
        return answer

    return steps


def texts(name, *targets):
    return [
        "".join(row[1:]) for row in Document(name).inspect(*targets, view="text", fields=["text"])["rows"]
    ]


def titles(name):
    return [slide.shapes.title.text for slide in pptx.Presentation(name).slides]


def test_the_tutorial(follow):
    follow("docs/tutorial.md", examples=False)
    assert texts("final.docx", "p4") == ["Late payments bear interest."]
    for name, term in (("final.docx", "45 days"), ("contract.docx", "30 days")):
        assert "".join(run.text for run in docx.Document(name).paragraphs[2].runs if run.bold) == term


def test_the_chinese_readme(follow):
    follow("README.zh-CN.md", examples=False)
    assert texts("final.docx", "p3") == ["甲方应在收到发票后四十五日内付款。"]


def test_negotiating_a_contract(follow):
    follow("docs/contracts.md")
    assert texts("agreement-v2.docx", "p2") == ["Fees are due within 45 days."]


def test_filling_a_form(follow):
    follow("docs/forms.md")
    assert texts("order-northwind.docx", "p1..p2") == ["Client: Northwind Ltd", "Start: 31 March 2026"]


def test_translating(follow):
    follow("docs/translating.md", examples=False)
    rows = Document("notice-zh.docx").inspect("p2", view="marked")["rows"]
    assert rows[0][1] == "请查阅<a1>价目表</a1>，并于<b2>三十天</b2>内付款。<fn3/>"


def test_assembling_a_document(follow, monkeypatch):
    monkeypatch.setenv("DOCPATCH_SOFFICE", "missing")  # Laying out the pages would take seconds.
    follow("docs/assembling.md")
    found = texts("proposal-final.docx")
    assert {"Our day rates are in Table 1.", "3\tTerm\t?"} <= set(found)


def test_the_layout_of_a_chinese_notice(load):
    (layout,) = [block for block in blocks(ROOT / "docs" / "assembling.md", "json") if "仿宋" in block]
    driver = load(build.word(*map(build.p, "一二三四五六七八九")))
    driver.document.apply(json.loads(layout) | {"revision": driver.revision})
    assert [row["label"] for row in driver.rows("numbering")] == ["一、", "（一）"]


def test_updating_a_deck(follow):
    follow("docs/updating-decks.md")
    assert titles("review-new.pptx")[7:9] == ["What worked, and what did not", "Outlook"]
    chart = pptx.Presentation("review-new.pptx").slides[4].shapes[1].chart
    assert chart.series[0].values == (1010, 1380, 1640, 1150)


def test_building_a_deck(follow):
    follow("docs/building-decks.md")
    assert titles("plan-final.pptx") == ["A faster crossing", "What changed", "Passengers", "Next steps"]


def test_letters_from_data(follow):
    follow("docs/letters.md", examples=False)
    assert texts("letters/Contoso.docx") == ["Dear Contoso,", "Please pay 980.00 euros by 15 April 2026."]


def test_reviewing_and_comparing(follow):
    follow("docs/reviewing.md")
    assert Document("redline.docx").inspect(view="revisions")["rows"][0][2] == "Counsel"
    assert "45 days" in texts("returned.docx", "p20")[0] and "four hours" in texts("returned.docx", "p5")[0]


def test_sending_a_file(follow):
    follow("docs/sending.md")
    assert "[supplier] Software" in texts("to-send.docx", "p2")[0]


def test_connecting_an_agent(follow):
    follow("docs/agents.md")
    assert Path(".claude/skills/docpatch/SKILL.md").exists()
    exec(blocks(ROOT / "docs" / "agents.md", "python")[0], {})
    assert "45 days" in texts("contract.docx", "p20")[0]
