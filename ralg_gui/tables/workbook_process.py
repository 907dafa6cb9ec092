"""The program that unpacks a workbook; see `child`.

It first sends the sheets' names and whether each is visible. Then it answers each request, a sheet's
name and whether to fill merged cells, with that sheet's next rows.
"""

import functools
import struct
import zipfile
import zlib
from collections import defaultdict
from itertools import islice
from typing import Any
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ralg_gui.tables.child import request, send, serve
from ralg_gui.tables.sheet_markup import UNSAVED, Range, markup_of

CELLS_AT_ONCE = 50_000
LEAST_ROWS = 20


class _Sheet:
    def __init__(self, workbook: CalamineWorkbook, path: str, name: str, fills: bool) -> None:
        markup = markup_of(path, name)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=fills and markup.merged is None)
        merged: list[Range] = []
        if fills:
            merged = sheet.merged_cell_ranges if markup.merged is None else markup.merged
        # The rows start at the sheet's first, and the columns at the first that is used.
        self._rows = iter(()) if sheet.end is None else sheet.iter_rows()
        self._left, self._width = (sheet.start or (0, 0))[1], max(sheet.width, 1)
        self._height, self._done = (sheet.end or (-1, 0))[0] + 1, 0
        self._hidden_rows = {row for rows in markup.hidden_rows for row in rows[: self._height]}
        self._hidden_columns = [column - self._left for column in markup.hidden_columns]
        self._unsaved: defaultdict[int, list[int]] = defaultdict(list)
        for row, column in markup.unsaved:
            self._unsaved[row] += [column - self._left] if 0 <= column - self._left < self._width else []
        self._merged: defaultdict[int, list[Range]] = defaultdict(list)
        for each in merged:
            self._merged[each[0][0]].append(each)
        # The merged ranges that reach the present row: each one's last row, columns and value.
        self._filling: list[tuple[int, range, str | float]] = []
        self._used_columns: set[int] = set()

    def next_rows(self) -> dict[str, Any]:
        batch = islice(self._rows, max(CELLS_AT_ONCE // self._width, LEAST_ROWS))
        rows = [[cell if type(cell) is float else _plain(cell) for cell in row] for row in batch]
        numbers = range(self._done, self._done + len(rows))
        self._done += len(rows)
        for number in self._unsaved.keys() & numbers:
            for column in self._unsaved[number]:
                rows[number - numbers.start][column] = UNSAVED
        spanning = []
        if self._merged:
            self._used_columns.update(at for row in rows for at, cell in enumerate(row) if cell != "")
            spanning = [
                number + 1 for number, row in zip(numbers, rows, strict=True) if self._fill(number, row)
            ]
        return {
            "rows": rows,
            "first": numbers.start + 1,
            "fraction": self._done / max(self._height, 1),
            "spanning": set(spanning),  # rows with a cell merged across columns, as over several names
            "has_merged": bool(self._merged),
            "hidden_rows": [number + 1 for number in numbers if number in self._hidden_rows],
            "hidden_columns": self._hidden_columns,
        }

    def _fill(self, number: int, row: list[str | float]) -> bool:
        """Fills merged cells, and tells whether one of them spans columns.

        A row or column with no value of its own is only there for looks, and is not filled. Nor is a row's
        only value spread across columns, since it is a title.
        """
        self._filling = [each for each in self._filling if each[0] >= number]
        own = len(row) - row.count("")
        is_title = own == 1 and not self._filling
        for (_, first), (bottom, last) in self._merged.get(number, ()):
            if 0 <= first - self._left < len(row) and not (is_title and last > first):
                columns = range(first - self._left, min(last - self._left + 1, len(row)))
                self._filling.append((bottom, columns, row[columns[0]]))
        spans = False
        for _, columns, value in self._filling if own else ():
            used = self._used_columns.intersection(columns)
            spans |= len(used) > 1 and value != ""
            for column in used:
                row[column] = value
        return spans


def _read(path: str) -> None:
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        workbook = CalamineWorkbook.from_filelike(file)  # by content: the suffix may be wrong
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    send({sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets})
    opened = functools.cache(functools.partial(_Sheet, workbook, path))
    while True:
        send(opened(*request()).next_rows())


def _plain(cell: Any) -> str | float:
    """A number, or text. Dates are spelled as in ISO 8601."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return float(cell) if isinstance(cell, int) else str(cell).strip()


if __name__ == "__main__":
    serve(
        _read,
        (
            CalamineError,
            zipfile.BadZipFile,
            zlib.error,
            struct.error,
            ExpatError,
            ValueError,
            OverflowError,
            KeyError,
            StopIteration,
        ),
    )
