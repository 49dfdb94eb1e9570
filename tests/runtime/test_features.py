"""The walk-through in docs/architecture.md, followed in a copy of the package."""

import re
import shutil
from pathlib import Path

import orrin

GUIDE = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text(encoding="utf-8")
IMPORTS = {
    "wiring": "from orrin.base.store import Migration\nfrom orrin.core.feature import Feature\n",
    "operations": "from orrin.core.operations import FeatureRef, Operations, operation\n",
    "commands": (
        "import typer\nfrom orrin.bookmarks.operations import Bookmarks\n"
        "from orrin.surfaces.cli.connecting import connected\n"
    ),
}


def test_a_folder_and_a_line_give_a_table_a_route_and_a_command(shell, tmp_path):
    package = shutil.copytree(Path(orrin.__file__).parent, tmp_path / "source" / "orrin")
    (folder := package / "bookmarks").mkdir()
    (folder / "__init__.py").write_text(re.search(r"`(COMMANDS = .*?)`", GUIDE)[1])
    examples = re.findall(r"(?s)```python\n(.*?)```", GUIDE)
    for (name, imports), example in zip(IMPORTS.items(), examples, strict=True):
        (folder / f"{name}.py").write_text(imports + example)
    features = package / "runtime" / "features.py"
    features.write_text(features.read_text().replace('"upkeep",', '"upkeep", "bookmarks",'))
    shell.environment["PYTHONPATH"] = str(package.parent)

    assert "Keep a link." in shell.run("--help").stdout
    assert shell.run("bookmark", "https://example.org").stdout == "Bookmark 1\n"
    daemon = shell.start()
    assert shell.run("bookmark", "https://example.com").stdout == "Bookmark 2\n"
    assert "/api/bookmarks" in daemon.get("openapi.json")["paths"]
