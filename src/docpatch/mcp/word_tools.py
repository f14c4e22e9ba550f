"""`--toolset docx`, for hosts that allow or deny tool by tool. Each is a call with some arguments fixed."""

from typing import Any

from docpatch.mcp.catalogue import Tool
from docpatch.mcp.tools import Apply, Check, Diff, Export, Inspect, Schema, Search, Versions

_READING = ("targets", "fields", "use", "cursor", "max_chars")
_PATCH = 'A patch is {"revision":R,"operations":[{"op":"replace_text","target":"p5#a3f9","find":"30","replace":"45"}]}.'


def _view(view: str, description: str, **fixed: Any) -> Tool:
    return Tool(
        Inspect, description, {"view": view, **fixed}, [name for name in _READING if name not in fixed]
    )


def _read(what: str, example: str, view: str = "text") -> Tool:
    return Tool(
        Inspect, f'Read {what}, given in `targets` as "{example}".', {"view": view}, _READING, ["targets"]
    )


def _trial(description: str) -> Tool:
    return Tool(Apply, f"{description} Writes nothing.", {"dry_run": True}, ["patch", "out"])


def _export(to: str, description: str, *required: str) -> Tool:
    return Tool(Export, description, {"to": to}, ["out", "target", "overwrite"], required)


_TOOLS = {
    "health_check": Tool(
        Schema,
        "Say what is installed; with `ops`, give those operations' fields.",
        {"topic": "doctor"},
        ["ops"],
    ),
    "inspect": Tool(Inspect, "Read any view of a document; by default its counts, headings and risks."),
    "map": _view("anchors", "Map the named places that a patch can target."),
    "package_manifest": _view("parts", "List the package's parts, with their types and sizes."),
    "list_parts": _view("parts", "List the package's parts."),
    "part_hashes": _view("parts", "Give each part's SHA-256.", fields=["sha256"]),
    "structural_fingerprint": _view("fingerprint", "Give digests of the document's structure."),
    "get_outline": _view("outline", "Give counts, headings and risks."),
    "list_headings": _view("outline", "List headings, with their list numbers."),
    "list_anchors": _view("anchors", "List controls, bookmarks and headings."),
    "list_content_controls": _view("controls", "List content controls."),
    "list_paragraphs": _view("text", "List paragraphs, with their addresses."),
    "list_tables": _view("tables", "List tables."),
    "list_bookmarks": _view("anchors", "List bookmarks, among the other anchors."),
    "search_text": Tool(Search, "Find text everywhere a reader can see it."),
    "read_content_control": _read("content controls", "cc:client", "controls"),
    "read_anchor": _read("anchors", "bm:Total"),
    "read_paragraph": _read("paragraphs", "p12"),
    "read_heading_section": _read("headings' sections", "h:Payment"),
    "read_table": _read("tables", "t2", "tables"),
    "read_table_cell": _read("cells", "t2/r3/c1"),
    "list_styles": _view("styles", "List styles."),
    "list_numbering": _view("numbering", "List numbering definitions."),
    "list_sections": _view("sections", "List sections and their page setup."),
    "list_fields": _view("fields", "List fields."),
    "list_images": _view("images", "List pictures."),
    "list_hyperlinks": _view("hyperlinks", "List hyperlinks."),
    "list_headers_footers": _view("headers_footers", "List headers and footers."),
    "list_notes": _view("notes", "List footnotes and endnotes."),
    "list_comments": _view("comments", "List comments and replies."),
    "list_revisions": _view("revisions", "List tracked changes."),
    "assess_patchset": _trial("Give the risk of each operation of a patch."),
    "plan_patchset": _trial("Say what a patch would change, by address."),
    "preflight_patchset": _trial("Check a patch's targets and preconditions."),
    "dry_run_patchset": _trial("Run and verify a patch, and give its receipt."),
    "backup": Tool(Versions, "Back up the working version.", {"action": "backup"}, []),
    "apply_patchset": Tool(
        Apply, f"Apply a patch to the candidate, or to the new file `out`. {_PATCH}", {}, ["patch", "out"]
    ),
    "validate": Tool(
        Check,
        "Check integrity, or that only `touched` differs from the file `against`.",
        {"kind": "verify"},
        ["against", "touched"],
    ),
    "compare_structure": Tool(
        Diff, "List what changed in the candidate, or in `other`.", {}, ["other", "cursor"]
    ),
    "text_diff": Tool(Diff, "Show changed text in the candidate, or in `other`.", {}, ["other", "cursor"]),
    "restore_backup": Tool(
        Versions, "Bring back the backup `name`.", {"action": "restore"}, ["name"], ["name"]
    ),
    "rollback": Tool(Versions, "Undo the last patch.", {"action": "undo"}, []),
    "write_index": _export("index", "Write an index of addresses to `out`."),
    "export_plain_text": _export("txt", "Write the text to `out`."),
    "export_table_csv": _export("csv", "Write the table `target` to `out` as CSV.", "target"),
    "table_to_csv": _export("csv", "Write the table `target` to `out` as CSV.", "target"),
}


def named() -> dict[str, Tool]:
    return {f"docx_{name}": tool for name, tool in _TOOLS.items()}
