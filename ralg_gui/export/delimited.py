"""A grid as CSV, or as the tab-separated text of the clipboard."""

import functools
import re
from collections.abc import Iterator

from ralg_gui.export.cells import CellFormatter, rounded
from ralg_gui.export.formulas import guarded
from solvers.driver import Driver
from solvers.grid import Grid

NOTES = "Notes"
# A spreadsheet may split at any of these, whichever of them the file uses.
_NEEDS_QUOTES = re.compile(r'[,;"\t\r\n]')


def csv_text(grid: Grid, driver: Driver) -> Iterator[str]:
    """The notes stand in the first cell of a last column, so that every reader still finds one table."""
    spelling = CellFormatter(_field)
    header = spelling.header(grid) + [NOTES] * bool(grid.notes)
    yield "\ufeff" + ",".join(header) + "\r\n"  # without the mark, Excel misreads UTF-8
    notes, end = _field(" ".join(grid.notes)), ",\r\n" if grid.notes else "\r\n"
    for rows in spelling.blocks(grid, driver):
        if notes:
            yield ",".join([*next(rows), notes]) + "\r\n"
            notes = ""
        yield "".join([(",".join(row) or '""') + end for row in rows])


def tabbed_text(grid: Grid, driver: Driver, *, as_shown: bool = False) -> Iterator[str]:
    field = functools.partial(_field, special=re.compile(r'^"|[\t\r\n]'))
    spelling = CellFormatter(field, rounded if as_shown else None)
    yield "\t".join(spelling.header(grid)) + "\n"
    for rows in spelling.blocks(grid, driver):
        yield "".join(["\t".join(row) + "\n" for row in rows])
    if grid.notes:
        yield "".join(["\n", *(field(note) + "\n" for note in grid.notes)])


def _field(text: str, special: re.Pattern[str] = _NEEDS_QUOTES) -> str:
    text = guarded(text)
    return '"' + text.replace('"', '""') + '"' if special.search(text) else text
