"""The docs are current, their links lead somewhere, and their examples are valid."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pytest

from docpatch.cli import arguments
from docpatch.protocol import patch, registry, schema

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_reference_is_current():
    generator = runpy.run_path(str(ROOT / "scripts" / "reference.py"))
    assert generator["PAGE"].read_text(encoding="utf-8") == generator["page"](), "Run scripts/reference.py"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


@each_page
def test_links_lead_somewhere(page):
    links = re.findall(
        r"\]\((?!https?:)([^)#]+)", re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text(encoding="utf-8"))
    )
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_commands_in_the_docs_parse():
    lines = [line for page in PAGES for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [
        shlex.split(line, comments=True)[1:] for line in lines if re.match(r"docpatch [^|<>\\]*$", line)
    ]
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
