"""The table of commands: each one's arguments, and the library call that they go to."""

import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from docpatch.document import Document
from docpatch.package import limits

Arguments = dict[str, dict[str, Any]]


class Command(NamedTuple):
    summary: str
    run: Callable[..., dict[str, Any] | None]
    arguments: Arguments


def _method(name: str, json_argument: str | None = None) -> Callable[..., dict[str, Any]]:
    """Calls a method of `Document`. `json_argument` names the option that is a JSON file, or "-"."""

    def run(
        file: str, targets: tuple[str, ...] = (), allow_risks: tuple[str, ...] = (), **options: Any
    ) -> dict[str, Any]:
        folders = [Path.cwd()]
        if json_argument is not None:
            folders += (
                [] if options[json_argument] == "-" else [Path(options[json_argument]).absolute().parent]
            )
            options[json_argument] = read_json(options[json_argument], json_argument)
        if options.get("template"):  # An argument may name any folder. This allows that one file.
            folders.append(Path(options["template"]).absolute())
        document = Document(file, folders=folders, allow_risks=allow_risks)
        answer: dict[str, Any] = getattr(document, name)(*targets, **options)
        return answer

    return run


def _function(module: str, name: str) -> Callable[..., Any]:
    return lambda **options: getattr(import_module(f"docpatch.{module}"), name)(**options)


def _with_progress(run: Callable[..., Any]) -> Callable[..., Any]:
    def logged(**options: Any) -> Any:
        import logging

        logging.getLogger("docpatch").addHandler(logging.StreamHandler())
        logging.getLogger("docpatch").setLevel(logging.INFO)
        return run(**options)

    return logged


def read_json(name: str, what: str) -> Any:
    from docpatch.engine import files
    from docpatch.protocol.patch import parse_json

    if name != "-":
        data = files.read(Path(name), limits.PATCH_BYTES)
    else:
        data = sys.stdin.buffer.read(limits.PATCH_BYTES + 1) if sys.stdin else b""
    return parse_json(data, f"The {what}")


def _flag(help_: str, dest: str | None = None) -> dict[str, Any]:
    return {"action": "store_true", "help": help_} | ({"dest": dest} if dest else {})


def _value(metavar: str, help_: str, **settings: Any) -> dict[str, Any]:
    return {"metavar": metavar, "help": help_, **settings}


def _listed(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


FILE: Arguments = {"file": _value("FILE", "the document, by any of its three paths")}
USE: Arguments = {
    "--use": {
        "choices": ["original", "accepted", "candidate"],
        "help": "a version other than the working one",
    }
}
TARGETS: Arguments = {
    "targets": _value("TARGET", "an address, such as p12, h:Payment or s3", nargs="*", default=())
}
PAGE: Arguments = {
    "--fields": _value("A,B", "the columns to give", type=_listed),
    "--cursor": _value("C", 'the "next" of the last answer'),
    "--max-chars": _value("N", "the longest answer, 2048 to 262144 (default 20000)", type=int),
    "--max-bytes": _value("N", "the longest answer in bytes", type=int),
}
RISKS: Arguments = {
    "--allow-risk": _value(
        "TYPE", "go past a risk; may be repeated", dest="allow_risks", action="extend", type=_listed
    )
}
OVERWRITE: Arguments = {"--overwrite": _flag("replace an existing output")}

COMMANDS = {
    "inspect": Command(
        "Read a view of a document, or of targets.",
        _method("inspect"),
        FILE | TARGETS | USE | PAGE | {
            "--view": _value("V", "outline, text, tables and more: `capabilities` lists them"),
            "--for": {"choices": ["edit"], "dest": "for_edit", "help": "add a patch to fill in"},
        },
    ),
    "search": Command(
        "Find text, everywhere a reader can see it.",
        _method("search"),
        FILE | USE | PAGE | {
            "text": _value("TEXT", "what to find"),
            "--in": _value("TARGET", "search only here", dest="within"),
            "--regex": _flag("TEXT is a regular expression"),
            "--ignore-case": _flag("match either case"),
            "--whole-word": _flag("match whole words only"),
            "--exact": _flag("tell kinds of quote, hyphen and space apart"),
        },
    ),
    "apply": Command(
        "Run a patch, all or nothing, and write the verified candidate.",
        _method("apply", "patch"),
        FILE | USE | RISKS | {
            "--patch": _value("P", "a JSON file, or - for standard input", required=True),
            "--dry-run": _flag("give the receipt and write nothing"),
            "--grant": _value("G", "a JSON file that limits what the patch may do"),
            "--out": _value("NEW", "skip review and write this file"),
            "--approve": _value("OP", "allow a high-risk operation with --out", action="extend", type=_listed),
            "--restart-from-baseline": _flag("drop the candidate first"),
            "--reopen": _flag("have LibreOffice open the result before it is published"),
            "--require-qa": _flag("refuse a patch that adds a layout error"),
        },
    ),
    "diff": Command(
        "Show what changed in the candidate, or between two files.",
        _method("diff"),
        FILE | USE | PAGE | OVERWRITE | RISKS | {
            "other": _value("OTHER", "the newer file", nargs="?"),
            "--redline": _value("OUT", "write the text differences as tracked changes"),
            "--author": _value("NAME", "the author of the redline"),
            "--html": _value("OUT", "write the comparison as one page"),
        },
    ),
    "verify": Command(
        "Check integrity, or prove that only named targets differ.",
        _method("verify"),
        FILE | USE | {
            "--against": _value("OLD", "the earlier file"),
            "--audit": _value("A", "the audit record of the patch between the two, or of create"),
            "--touched": _value("TARGET", "the addresses in OLD that may differ", nargs="+", action="extend"),
        },
    ),
    "accept": Command(
        "Make the reviewed candidate the accepted version.",
        _method("accept"),
        FILE | OVERWRITE | {
            "--token": _value("T", "the review_token of diff, render or the review page", required=True),
            "--out": _value("NAME", "also deliver a copy"),
        },
    ),
    "discard": Command(
        "Drop the candidate into the backups.",
        _method("discard"),
        FILE | {"--all": _flag("drop the accepted version too", "everything")},
    ),
    "restore": Command(
        "List backups, make one, bring one back, or undo the last patch.",
        _method("restore"),
        FILE | {
            "name": _value("BACKUP", "the backup to bring back", nargs="?"),
            "--last": _flag("undo the last patch"),
            "--backup": _flag("back up the working version now"),
        },
    ),
    "render": Command(
        "Make PNG pictures of pages, slides or objects.",
        _with_progress(_method("render")),
        FILE | TARGETS | USE | RISKS | OVERWRITE | {
            "--changed": _flag("only what differs from the baseline"),
            "--sheet": _flag("one labelled contact sheet"),
            "--dpi": _value("N", "pixels an inch (default 96)", type=int),
            "--out": _value("DIR", "the folder to write into"),
        },
    ),
    "qa": Command(
        "Check layout, with no office application.",
        _method("qa"),
        FILE | USE | PAGE | {"--all": _flag("also what the baseline already had", "everything")},
    ),
    "export": Command(
        "Write a PDF, text, Markdown, CSV or index file.",
        _with_progress(_method("export")),
        FILE | USE | RISKS | OVERWRITE | {
            "target": _value("TARGET", "only this part, such as a table", nargs="?"),
            "--to": {"choices": ["pdf", "txt", "md", "csv", "index"], "required": True, "help": "the kind of file"},
            "--out": _value("PATH", "the file to write", required=True),
        },
    ),
    "create": Command(
        "Make a new deck or document from a spec.",
        _method("create", "spec"),
        FILE | RISKS | OVERWRITE | {
            "--spec": _value("S", "a JSON file, or - for standard input", required=True),
            "--template": _value("T", "a built-in template's name, or a file"),
            "--out": _value("NEW", "skip review and write this file"),
            "--dry-run": _flag("give the receipt and write nothing"),
        },
    ),
    "template list": Command("List the built-in templates.", _function("commands.templates", "list_templates"), {}),
    "template inspect": Command(
        "List a template's layouts, controls and {{fields}}.",
        _function("commands.templates", "inspect"),
        {"template": _value("T", "a built-in template's name, or a file")} | PAGE,
    ),
    "template fill": Command(
        "Fill a template from a JSON object, or once for each row of a list.",
        _with_progress(_function("commands.templates", "fill")),
        RISKS | OVERWRITE | {
            "template": _value("T", "the template file"),
            "--data": _value("D", "a JSON object, a JSON list or a CSV file", required=True),
            "--out": _value("PATH", "the file to write; for rows, the folder", required=True),
            "--name": _value("PATTERN", 'for rows, each file\'s name, such as "{{client}}.docx"'),
        },
    ),
    "schema": Command(
        "Give the JSON Schema of a patch, an operation or a spec.",
        _function("commands.discovery", "schema_of"),
        {
            "command": _value("COMMAND", "apply or create", nargs="?"),
            "--op": _value("NAME", "one operation, with an example"),
            "--full": _flag("every operation"),
            "--brief": _value("OP", "these operations' fields in a few lines; with none, all names", nargs="*"),
        },
    ),
    "capabilities": Command(
        "List operations, views, risks and limits.", _function("commands.discovery", "capabilities"), {}
    ),
    "doctor": Command("Say what is installed, and how to get the rest.", _function("commands.discovery", "doctor"), {}),
    "cache": Command(
        "Show or clear the cache of rendered pictures.",
        _function("commands.discovery", "cache"),
        {"--clear": _flag("empty it")},
    ),
    "review": Command(
        "Open a local page on which a person reviews and accepts.",
        _function("review.server", "serve"),
        FILE | RISKS | {
            "--port": _value("N", "the loopback port (default: any free one)", type=int),
            "--no-browser": _flag("only print the page's address"),
        },
    ),
    "mcp": Command(
        "Serve agents over standard input and output.",
        _function("mcp.server", "serve"),
        RISKS | {
            "--root": _value("DIR", "a folder to serve (default: this one); repeatable", dest="roots", action="append"),
            "--toolset": {"choices": ["standard", "docx"], "help": "ten tools, or the named Word tools"},
            "--read-only": _flag("write nothing"),
            "--grant": _value("G", "a JSON file that limits every patch"),
            "--approve": _value("OP", "allow a high-risk operation with `out`", action="extend", type=_listed),
            "--allow-overwrite": _flag("let an agent replace existing files"),
            "--allow-accept": _flag("let an agent accept a candidate"),
            "--allow-discard": _flag("let an agent discard a candidate"),
            "--allow-any-revision": _flag('take patches with "revision":"any"'),
            "--reopen": _flag("have LibreOffice open every result before it is published"),
            "--require-qa": _flag("refuse every patch that adds a layout error"),
            "--max-chars": PAGE["--max-chars"],
            "--max-bytes": PAGE["--max-bytes"],
        },
    ),
    "skill": Command(
        "Install SKILL.md, which teaches an agent these commands.",
        _function("commands.skill", "install"),
        OVERWRITE | {"--out": _value("DIR", "the skill's folder, such as .claude/skills/docpatch", required=True)},
    ),
}  # fmt: skip
