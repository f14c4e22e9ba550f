"""The source has no import circle, lazy imports and those for type checkers included."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "src"
MODULES = {
    ".".join(path.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): path
    for path in SOURCE.rglob("*.py")
}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module in MODULES:
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def test_there_is_no_import_circle():
    graph = {name: set(imported_by(path)) - {name} for name, path in MODULES.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_verifier_imports_no_editing_code():
    own = [path for name, path in MODULES.items() if name.startswith("docpatch.verify")]
    used = {name.split(".")[1] for path in own for name in imported_by(path)}
    assert used <= {"verify", "protocol", "package", "errors"}
