"""Rules of the design that import-linter cannot state."""

import ast
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = [path for package in ("solvers", "ralg_gui") for path in (ROOT / package).rglob("*.py")]


def test_no_class_name_means_two_things():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in SOURCES]
    names = Counter(
        node.name.lstrip("_") for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    )
    assert len(names) > 100 and [name for name, count in names.items() if count > 1] == []


def test_a_project_opens_without_qt():
    """The features' stored forms are imported by name, which import-linter does not see."""
    script = """
import sys
from pathlib import Path
from ralg_gui.model.project import read_project
read_project(Path(sys.argv[1]))
assert "ralg_gui.features.quantiles.stored" in sys.modules and "PySide6" not in sys.modules
"""
    project = min((ROOT / "tests/data").rglob("*.ralg"))
    subprocess.run([sys.executable, "-c", script, project], cwd=ROOT, check=True)
