"""A sheet of an xlsx, xls or ods workbook as rows.

`workbook_process` unpacks the file in a process of its own, and sends a batch of rows for each request.
"""

import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ralg_gui.tables import archives
from ralg_gui.tables.cells import Block, Row
from ralg_gui.tables.errors import AmbiguousFile, TableError, quoted
from ralg_gui.tables.options import Reading
from ralg_gui.tables.plan import Plan
from ralg_gui.tables.process import ReaderProcess, reader_process
from ralg_gui.tables.sample import holds_table


class _RemoteSheet:
    def __init__(self, process: ReaderProcess, name: str, reading: Reading) -> None:
        self._process, self._request = process, (name, reading.options.merged != "first")
        self.hidden_rows: list[int] = []  # of those read so far
        self.hidden_columns: list[int] = []
        self.fraction_read, self.has_merged = 0.0, False
        self.head: list[Row] = []  # down to the header and beyond, without the empty rows at the top
        while rows := self.next_rows():
            if self.head or any(row.cells.count("") < len(row.cells) for row in rows):
                self.head += rows
            # Stop once the head has two batches, and the last of them lies wholly below any given header row.
            if len(self.head) > len(rows) and rows[0].number > (reading.options.header_row or 0):
                break

    def next_rows(self) -> list[Row]:
        sent = self._process.ask(self._request)
        self.fraction_read, self.has_merged = sent["fraction"], sent["has_merged"]
        self.hidden_rows += sent["hidden_rows"]
        self.hidden_columns = sent["hidden_columns"]
        numbered = enumerate(sent["rows"], sent["first"])
        return [Row(number, cells, upper=number in sent["spanning"]) for number, cells in numbered]


class SheetSource:
    """The sheet that is asked for, or the only one with a table."""

    def __init__(self, process: ReaderProcess, reading: Reading) -> None:
        # `visible` maps each sheet's name to whether it is shown. A hidden sheet is read only if it is named.
        options, visible = reading.options, process.receive()
        self.sheets = tuple(visible)
        if options.sheet is not None and options.sheet not in self.sheets and not reading.any_sheet:
            raise _choose_sheet(f"The workbook has no sheet {quoted(options.sheet)}", self.sheets)
        names = [name for name in self.sheets if name == options.sheet] or [*filter(visible.get, self.sheets)]
        filled = {name: sheet for name in names if (sheet := _RemoteSheet(process, name, reading)).head}
        if not filled and not (reading.any_sheet and self.sheets):
            raise TableError(
                f"There is no table to read: the {'sheet' if options.sheet else 'workbook'} is empty."
            )
        filled = filled or {name: _RemoteSheet(process, name, reading) for name in self.sheets[:1]}
        tables = [name for name in filled if len(filled) == 1 or holds_table(filled[name].head)]
        if len(tables) > 1 and not reading.any_sheet:
            raise _choose_sheet("Several sheets hold a table", tuple(tables))
        name = tables[0] if tables else max(filled, key=lambda name: len(filled[name].head))
        self._sheet = filled[name]
        self.head, self.hidden_rows, self.hidden_columns = (
            self._sheet.head,
            self._sheet.hidden_rows,
            self._sheet.hidden_columns,
        )
        merged = "fill" if self._sheet.has_merged else options.merged
        self.options = replace(options, sheet=name, separator=None, encoding=None, merged=merged)

    @property
    def fraction_read(self) -> float:
        return self._sheet.fraction_read

    def rest(self, plan: Plan) -> Generator[list[Row] | Block]:
        while rows := self._sheet.next_rows():
            yield rows


@contextmanager
def open_sheet(path: Path, noun: str, reading: Reading) -> Iterator[SheetSource]:
    if zipfile.is_zipfile(path):
        archives.check_unpacked(sum(archives.members(path).values()))
    with reader_process("workbook_process", path, noun, reading.driver) as process:
        yield SheetSource(process, reading)


def _choose_sheet(cause: str, sheets: tuple[str, ...]) -> AmbiguousFile:
    return AmbiguousFile(
        f"{cause}. Choose the sheet: {', '.join(map(quoted, sheets[:10]))}.", "sheet", sheets
    )
