"""A grid as an xlsx workbook, with its notes on a second sheet.

XlsxWriter makes the workbook, but not the table's rows: it would round numbers to 16 digits where a
double needs 17, and could not be stopped while it packs a large sheet.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from html import escape
from pathlib import Path

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

from ralg_gui.export.cells import CellFormatter
from solvers.driver import Driver
from solvers.grid import Grid, cell_text
from solvers.inputs import Refusal

MAX_ROWS = 1_048_575  # below the header
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767
_TABLE_PART = "xl/worksheets/sheet1.xml"
_MEASURED_ROWS = 30
_LARGE_CELLS = 20_000_000  # their XML may pass 2 GB, which a zip must be told beforehand
# What XML cannot hold is written as _x0000_, so text that already looks like that is escaped too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_workbook(grid: Grid, path: Path, driver: Driver) -> None:
    for count, most, what in ((len(grid), MAX_ROWS, "rows"), (len(grid.header), MAX_COLUMNS, "columns")):
        if count > most:
            raise Refusal(
                f"This table has {count:,} {what}, and an xlsx sheet holds {most:,}. Save it as CSV instead."
            )
    large = len(grid) * len(grid.header) > _LARGE_CELLS
    with (
        zipfile.ZipFile(_empty_workbook(grid)) as empty,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as filled,
    ):
        for name in empty.namelist():
            if name != _TABLE_PART:
                filled.writestr(name, empty.read(name))
        with filled.open(_TABLE_PART, "w", force_zip64=large) as part:
            for piece in _filled_sheet(empty.read(_TABLE_PART).decode(), grid, driver):
                part.write(piece.encode())


def _empty_workbook(grid: Grid) -> io.BytesIO:
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        sheet = book.add_worksheet("Table")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True, "bottom": 1}))  # style 1
        for index, (name, cells) in enumerate(zip(grid.header, grid.columns, strict=True)):
            longest = max(map(len, [name, *map(cell_text, cells[:_MEASURED_ROWS])]))
            sheet.set_column(index, index, min(max(longest + 2, 12), 50))
        if grid.notes:
            notes = book.add_worksheet("Notes")
            notes.set_column(0, 0, 110, book.add_format({"text_wrap": True}))
            for index, note in enumerate([grid.title, *grid.notes]):
                notes.write_string(index, 0, note)
    return packed


def _filled_sheet(empty: str, grid: Grid, driver: Driver) -> Iterator[str]:
    before, after = re.split("<sheetData>.*</sheetData>", empty)
    width = len(grid.header)
    yield re.sub('(?<=<dimension ref=")[^"]*', xl_range(0, 0, len(grid), width - 1), before) + "<sheetData>"
    # Field 0 is the row's number; each cell's field goes on from inside its opening tag.
    cells = "".join(f'<c r="{xl_col_to_name(index)}{{0}}"{{{index + 1}}}</c>' for index in range(width))
    row_xml = f'<row r="{{0}}">{cells}</row>'.format
    spelling = CellFormatter(_text, "><v>{}</v>".format, ">")
    yield row_xml(1, *(f' s="1"{name}' for name in spelling.header(grid)))
    first = 2
    for rows in spelling.blocks(grid, driver):
        lines = [row_xml(str(number), *row) for number, row in enumerate(rows, first)]
        first += len(lines)
        yield "".join(lines)
    yield "</sheetData>" + after


def _text(text: str) -> str:
    """Typed as a string, so that it is never a formula."""
    if len(text) > MAX_CELL_LENGTH:
        raise Refusal(
            f"A cell has {len(text):,} characters, and xlsx holds {MAX_CELL_LENGTH:,}. Save as CSV instead."
        )
    written = _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", escape(text, quote=False))
    return f' t="inlineStr"><is><t xml:space="preserve">{written}</t></is>'
