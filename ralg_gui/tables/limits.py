"""The largest table that is read."""

from ralg_gui.tables.errors import TableError

MAX_ROWS = 50_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000  # 4 GB of numbers
MAX_LEVELS = 100_000  # of a column that is said to be categories
MAX_LINE_BYTES = 8_000_000
MAX_UNPACKED_BYTES = 4_000_000_000  # of an archive or a workbook, and the memory of a reader's process


def check_size(rows: int, columns: int) -> None:
    for size, limit, noun in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise TableError(f"The table has more than the limit of {limit:,} {noun}. Save a part of it.")
