import ast
from pathlib import Path

import corrsel

LAYERS = [
    "_support",
    "_input",
    "_prepare",
    "_model",
    "_propose",
    "_choose",
    "_report",
    "_estimators",
]


def level(name):
    """The public modules lie above all the private ones."""
    return LAYERS.index(name) if name in LAYERS else len(LAYERS)


def test_imports_run_only_down_the_layers():
    root, upward = Path(corrsel.__file__).parent, []
    for file in root.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("corrsel."):
                owner, imported = file.relative_to(root).parts[0], node.module.split(".")[1]
                upward += [(file.name, node.module)] * (level(imported) > level(owner))
    assert upward == []
