"""The real server, driven by the two official clients."""

import base64
import io
import json
import subprocess
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from docpatch import Document

EDITS = {"a.docx": "Signed", "a.pptx": "Hiring"}


def assert_edited(receipt, images):
    assert receipt["verified"]
    assert len(Document(receipt["file"]).search("Geprüft 日本")["rows"]) == 1
    (picture,) = [Image.open(io.BytesIO(base64.b64decode(data))) for data in images]
    assert picture.convert("L").getextrema()[0] < 128, "the picture is blank"


@pytest.mark.office
def test_the_python_client_edits_and_renders(root, command):
    async def session():
        async with Client(StdioServerParameters(**command, cwd=root)) as client:
            for file, find in EDITS.items():
                found = json.loads(
                    (await client.call_tool("search", {"file": file, "text": find})).content[0].text
                )
                edit = {
                    "op": "replace_text",
                    "target": found["lines"][1].partition("|")[0],
                    "find": find,
                    "replace": "Geprüft 日本",
                }
                patch = {"revision": found["revision"], "operations": [edit]}
                receipt = await client.call_tool("apply", {"file": file, "patch": patch})
                shown = await client.call_tool("render", {"file": file, "changed": True, "dpi": 40})
                assert shown.structured_content is None
                assert_edited(
                    json.loads(receipt.content[0].text), [image.data for image in shown.content[1:]]
                )

    anyio.run(session)


@pytest.mark.node
@pytest.mark.office
def test_the_typescript_client_edits_and_renders(root, command):
    command["args"] += ["--root", str(root)]
    script = Path(__file__).with_name("client.mjs")
    done = subprocess.run(
        ["node", script], input=json.dumps(command).encode(), capture_output=True, check=True
    )
    seen = json.loads(done.stdout)
    assert (seen["tools"], list(seen["files"])) == (10, list(EDITS))
    for each in seen["files"].values():
        assert_edited(each["receipt"], [image["data"] for image in each["images"]])


def test_the_home_folder_is_not_served_by_default(root, command):
    command["env"] |= {"HOME": str(root), "USERPROFILE": str(root)}

    async def session():
        async with Client(StdioServerParameters(**command, cwd=root)) as client:
            return await client.call_tool("inspect", {"file": "a.docx"})

    result = anyio.run(session)
    assert result.is_error and "--root" in result.content[0].text
