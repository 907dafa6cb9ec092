"""Where the bundled files are."""

from pathlib import Path

_ROOT = Path(__file__).parent.parent


def _folder(name: str) -> Path:
    """A wheel installs the checkout's top-level folders under names of our own."""
    installed = _ROOT / f"ralg_gui_{name}"
    return installed if installed.is_dir() else _ROOT / name


ASSETS = _folder("assets")
DOCS = _folder("docs")
