"""A grid for a spreadsheet: as CSV, as an xlsx workbook, or as the tab-separated text of the clipboard."""

import csv
import io
import tempfile
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import xlsxwriter

from ralg_gui.export.cells import digits, guarded, plain_rows, text_rows
from solvers.driver import Driver
from solvers.grid import Grid, cell_text
from solvers.inputs import Refusal

MAX_ROWS = 1_048_575  # of an xlsx sheet, below the header
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
_MEASURED_ROWS = 30


def write_csv(grid: Grid, path: Path, driver: Driver) -> None:
    """The notes stand in the first cell of a last column, so that every reader still finds one table."""
    header, rows = list(map(guarded, grid.header)), plain_rows(grid, driver, guarded)
    if grid.notes:
        header.append("Notes")
        first = [(*row, guarded(" ".join(grid.notes))) for row in islice(rows, 1)]
        rows = chain(first, ((*row, None) for row in rows))
    # Without the byte-order mark Excel misreads UTF-8. Text is quoted, or Excel may split it at a ;.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(chain([header], rows))


def tabbed_text(grid: Grid, driver: Driver, *, as_shown: bool = False) -> str:
    rows = text_rows(grid, driver, guarded, partial(digits, as_shown=as_shown))
    notes = [[], *([guarded(note)] for note in grid.notes)] if grid.notes else []
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows([map(guarded, grid.header), *rows, *notes])
    return text.getvalue()


def write_workbook(grid: Grid, path: Path, driver: Driver) -> None:
    """With the notes on a second sheet. Text is typed as text, so it is never a formula or a link."""
    for count, most, what in ((len(grid), MAX_ROWS, "rows"), (len(grid.header), MAX_COLUMNS, "columns")):
        if count > most:
            raise Refusal(
                f"This table has {count:,} {what}, and an xlsx sheet holds {most:,}. Save it as CSV instead."
            )
    packed = io.BytesIO()  # not the file itself, which `book.close` would go on writing after Stop
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        sheet, bold = book.add_worksheet("Table"), book.add_format({"bold": True, "bottom": 1})
        sheet.freeze_panes(1, 0)
        for index, (name, cells) in enumerate(zip(grid.header, grid.columns, strict=True)):
            longest = max(map(len, [name, *map(cell_text, cells[:_MEASURED_ROWS])]))
            sheet.set_column(index, index, min(max(longest + 2, 12), 50))
            _write_text(sheet, 0, index, name, bold)
        for number, row in enumerate(plain_rows(grid, driver), 1):
            for index, cell in enumerate(row):
                if isinstance(cell, str):
                    _write_text(sheet, number, index, cell)
                elif cell is not None:
                    sheet.write_number(number, index, cell)
        if grid.notes:
            notes = book.add_worksheet("Notes")
            notes.set_column(0, 0, 110, book.add_format({"text_wrap": True}))
            for number, note in enumerate([grid.title, *grid.notes]):
                notes.write_string(number, 0, note)
        driver.aside(book.close)
    path.write_bytes(packed.getbuffer())


def _write_text(sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
    if len(text) > MAX_CELL_LENGTH:  # XlsxWriter would cut it short
        raise Refusal(
            f"A cell has {len(text):,} characters, and xlsx holds {MAX_CELL_LENGTH:,}. Save as CSV instead."
        )
    sheet.write_string(row, column, text, *style)
