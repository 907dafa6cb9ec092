"""Saving and copying any `Grid`."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ralg_gui.export.latex import latex_text
from ralg_gui.export.markup import html_text, markdown_text
from ralg_gui.export.spreadsheet import tabbed_text, write_csv, write_workbook
from ralg_gui.model.atomic import atomic_path
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.inputs import Refusal

MAX_COPIED_CELLS = 250_000


class Copied(NamedTuple):
    text: str
    html: str


def save_table(grid: Grid, path: Path, driver: Driver, *, as_shown: bool = False) -> None:
    """The suffix names the format. `as_shown` rounds the numbers of LaTeX and Markdown for reading."""
    writers: dict[str, Callable[[Grid, Path, Driver], None]] = {
        ".csv": write_csv,
        ".xlsx": write_workbook,
        ".tex": partial(_write_text, partial(latex_text, as_shown=as_shown)),
        ".md": partial(_write_text, partial(markdown_text, as_shown=as_shown)),
    }
    with atomic_path(path) as temporary:
        writers[path.suffix.lower()](grid, temporary, driver)


def copied_table(grid: Grid, driver: Driver, *, as_shown: bool = False) -> Copied:
    """Word processors paste the HTML, and plain editors the text."""
    if (cells := len(grid) * len(grid.header)) > MAX_COPIED_CELLS:
        raise Refusal(
            f"This table has {cells:,} cells, and at most {MAX_COPIED_CELLS:,} can be copied. "
            "Select fewer, or save the table as a file."
        )
    return Copied(
        tabbed_text(grid, driver, as_shown=as_shown), "".join(html_text(grid, driver, as_shown=as_shown))
    )


def _write_text(
    pieces: Callable[[Grid, Driver], Iterable[str]], grid: Grid, path: Path, driver: Driver
) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(pieces(grid, driver))
