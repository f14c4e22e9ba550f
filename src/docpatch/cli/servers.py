"""The commands that start a server. They are declared apart from it, so that `--help` need not import it."""

from typing import Annotated, Any

from docpatch.commands.declaration import Option
from docpatch.commands.options import File, Risks
from docpatch.mcp.policy import Policy, roots_of


def review(
    file: File,
    *,
    port: Annotated[int, Option("the loopback port (default: any free one)", "N")] = 0,
    no_browser: Annotated[bool, Option("only print the page's address")] = False,
    allow_risks: Risks = (),
) -> None:
    """Open a local page on which a person reviews and accepts."""
    from docpatch.review import server

    server.serve(file, port=port, no_browser=no_browser, allow_risks=allow_risks)


def mcp(**options: Any) -> None:
    """Serve agents over standard input and output."""
    from docpatch.mcp import server

    server.serve(Policy(roots_of(options.pop("roots", ())), **options))
