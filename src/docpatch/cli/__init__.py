"""The command line. It translates arguments and answers, and holds no logic."""

import errno
import json
import sys
from collections.abc import Sequence
from typing import Any

from docpatch.errors import as_docpatch_error

_BUDGETS = ("max_chars", "max_bytes")


def main(argv: Sequence[str] | None = None) -> int:
    from docpatch.cli.arguments import UsageError, parse
    from docpatch.protocol.page import SMALLEST, USUAL

    arguments: dict[str, Any] = {}
    words = sys.argv[1:] if argv is None else argv
    compact = "--compact" in words and "--verbose" not in words
    try:
        run, arguments = parse(words)
        answer = run()
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        budget = max(SMALLEST, min(arguments.get(name, USUAL) for name in _BUDGETS))
        _print(as_docpatch_error(error).answer(budget), compact=compact)
        return 2 if isinstance(error, UsageError) else 1
    if answer is not None:
        _print(answer, compact=compact)
    return 0 if answer is None or answer["ok"] else 1


def _print(answer: dict[str, Any], *, compact: bool) -> None:
    if compact:
        from docpatch.commands.compact import answer as compacted

        answer = compacted(answer)
    if sys.stdout.isatty() and not compact:
        text = json.dumps(answer, ensure_ascii=False, indent=2)
    else:
        text = json.dumps(answer, ensure_ascii=False, separators=(",", ":"))
    try:
        sys.stdout.buffer.write(text.encode("utf-8", "replace") + b"\n")
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # A reader that has gone; Windows says the second.
            raise
