"""The start of a file, as it stands and as some options read it."""

from dataclasses import dataclass

from ralg_gui.model.replacing import Source, read_by_precedent
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import Imported, member_names, outline
from solvers.driver import Driver
from solvers.grid import Grid

PREVIEW_ROWS = 200
_RAW_COLUMNS = 50


@dataclass(frozen=True, eq=False)
class Preview:
    raw: Grid  # the first rows as text, with their numbers in the file
    sheets: tuple[str, ...]
    members: tuple[str, ...]  # of a zip archive
    imported: Imported | None = None
    fault: TableError | None = None  # why there is no table


def preview(
    source: Source, chosen: ImportOptions, precedent: ImportOptions | None, driver: Driver
) -> Preview:
    try:
        imported = read_by_precedent(source, chosen, precedent, driver, PREVIEW_ROWS)
    except TableError as fault:
        rows, sheets = outline(source, chosen, driver=driver)
        return Preview(_raw_grid(rows), sheets, member_names(source), fault=fault)
    rows, _ = outline(source, imported.options, driver=driver)
    return Preview(_raw_grid(rows), imported.sheets, member_names(source), imported)


def _raw_grid(rows: list[tuple[int, list[str]]]) -> Grid:
    width = min(max((len(cells) for _, cells in rows), default=0), _RAW_COLUMNS)
    padded = ([f"Row {number}", *cells[:width], *[""] * (width - len(cells))] for number, cells in rows)
    return Grid.of_rows(
        "The file as it is", ["In the file", *(f"Column {k + 1}" for k in range(width))], padded
    )
