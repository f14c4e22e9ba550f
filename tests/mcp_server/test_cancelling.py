"""The official client hears of a long call's progress, and cancels it."""

import json
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from support import build

NOTE = {"revision": "any", "operations": [{"op": "set_properties", "title": "New"}]}


@pytest.fixture
def cancel(root, command):
    """Sends each call, cancels it midway, and gives the error code with which its work ended."""
    command["args"] = [str(Path(__file__).with_name("held_server.py"))]
    command["env"]["DOCPATCH_CACHE_DIR"] = str(root.parent / "cache")
    held, ended = root.parent / "held", root.parent / "ended"

    async def cancelled(client, tool, arguments):
        with anyio.CancelScope() as scope:

            async def on_progress(*_):
                if held.exists():
                    scope.cancel()

            result = await client.call_tool(tool, arguments, progress_callback=on_progress)
            pytest.fail(result.content[0].text)
        with anyio.fail_after(60):
            while not ended.exists():
                await anyio.sleep(0.01)
        answer = json.loads(ended.read_text(encoding="utf-8"))
        held.unlink()
        ended.unlink()
        return answer.get("error_code")

    async def session(calls):
        async with Client(StdioServerParameters(**command, cwd=root.parent)) as client:
            return [await cancelled(client, *call) for call in calls]

    return lambda *calls: anyio.run(session, calls)


def test_a_cancelled_call_publishes_nothing(root, cancel):
    (root / "letter.docx").write_bytes(build.word(build.p("Dear {{client}}")))
    before = sorted(filter(Path.is_file, root.rglob("*.*x")))
    codes = cancel(
        ("apply", {"file": "a.docx", "patch": NOTE}),
        ("apply", {"file": "a.docx", "patch": NOTE, "out": "new.docx"}),
        ("apply", {"file": ".", "patch": NOTE}),
        ("create", {"file": "new.pptx", "spec": {"slides": [{"title": "Plan"}]}}),
        (
            "create",
            {"file": "many", "template": "letter.docx", "rows": [{"client": name} for name in "ABCDE"]},
        ),
        ("create", {"file": "one.docx", "template": "letter.docx", "data": {"client": "A"}}),
    )
    assert codes == ["CANCELLED"] * 6
    assert sorted(filter(Path.is_file, root.rglob("*.*x"))) == before


@pytest.mark.office
def test_a_cancelled_render_draws_no_more_slides(root, cancel):
    assert cancel(("render", {"file": "a.pptx", "dpi": 20})) == ["CANCELLED"]
    assert len(list((root.parent / "cache").rglob("*.png"))) == 1
