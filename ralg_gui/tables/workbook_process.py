"""The program that unpacks a workbook, in a process of its own.

calamine cannot be interrupted, and it aborts the process when a sparse or damaged sheet asks for more
memory than there is. Here that costs nothing, and Cancel is a kill. It is run by path and imports
nothing of ours, so that it starts at once.

It first writes the sheets' names and whether each is visible. Then it answers each request, a sheet's
name, with that sheet's next rows. All messages are marshalled.
"""

import contextlib
import functools
import marshal
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

CELLS_AT_ONCE = 50_000
LEAST_ROWS = 20


def main(path: str, memory: int) -> None:
    _limit_memory(memory)
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        workbook = CalamineWorkbook.from_filelike(file)  # by content: the suffix may be wrong
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    _send({sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets})

    @functools.cache
    def opened(name: str) -> tuple[Iterator[list[Any]], int, int]:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end is None:
            return iter(()), 0, 1
        return sheet.iter_rows(), sheet.end[0] + 1, sheet.width  # the rows start at the sheet's first

    while True:
        rows, height, width = opened(marshal.load(sys.stdin.buffer))
        batch = islice(rows, max(CELLS_AT_ONCE // width, LEAST_ROWS))
        _send((height, [[cell if type(cell) is float else _plain(cell) for cell in row] for row in batch]))


def _plain(cell: Any) -> str | float:
    """A number, or text. Dates are spelled as in ISO 8601."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return float(cell) if isinstance(cell, int) else str(cell).strip()


def _send(message: Any) -> None:
    marshal.dump(marshal.dumps(message), sys.stdout.buffer)  # as one string, which is read in one call
    sys.stdout.buffer.flush()


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_AS, (size, size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
