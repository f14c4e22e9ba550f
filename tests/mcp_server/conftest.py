import json
import os
import sys
from pathlib import Path

import anyio
import pytest
from mcp import types

from docpatch.mcp import catalogue, word_tools
from docpatch.mcp.policy import Policy
from docpatch.mcp.server import Handlers
from support import build


class Agent:
    """Calls the server's handlers in this process."""

    def __init__(self, root, tools, switches):
        self.handlers = Handlers(Policy([root], **switches), tools)

    def result(self, tool, **arguments):
        return anyio.run(
            self.handlers.call_tool,
            None,
            types.CallToolRequestParams(name=tool, arguments={"compact": False} | arguments),
        )

    def __call__(self, tool, **arguments):
        result = self.result(tool, **arguments)
        answer = json.loads(result.content[0].text)
        assert result.is_error == (not answer["ok"])
        return answer

    def tools(self):
        return anyio.run(self.handlers.list_tools, None, None).tools


@pytest.fixture
def root(tmp_path):
    folder = (tmp_path / "root").resolve()
    folder.mkdir()
    (folder / "a.docx").write_bytes(build.sample_word())
    (folder / "a.pptx").write_bytes(build.sample_deck())
    return folder


@pytest.fixture
def serve(root):
    return lambda docx=False, **switches: Agent(
        root, word_tools.named() if docx else catalogue.standard(), switches
    )


@pytest.fixture
def command():
    """How a client starts the real server."""
    source = Path(__file__).parents[2] / "src"
    return {
        "command": sys.executable,
        "args": ["-m", "docpatch", "mcp"],
        "env": {**os.environ, "PYTHONPATH": str(source)},
    }
