"""The errors that refuse a file or a typed value, and the limits on a table's size."""

from collections.abc import Sequence

from solvers.inputs import Refusal

MAX_ROWS = 50_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000  # 4 GB of numbers
MAX_LEVELS = 100_000  # of a column that is said to be categories
MAX_LINE_BYTES = 8_000_000
MAX_UNPACKED_BYTES = 4_000_000_000  # of an archive or a workbook, and the memory of a reader's process


class TableError(Refusal):
    """One line that names the cause."""


class AmbiguousFile(TableError):
    """The file can be read in several ways: setting the `ImportOptions` field `option` settles it."""

    def __init__(self, message: str, option: str, choices: Sequence[str | int]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)


class DoubtfulCodes(AmbiguousFile):
    """Numbers such as -999 in these `columns` may stand for a missing value."""

    def __init__(self, message: str, code: str, columns: Sequence[str]) -> None:
        super().__init__(message, "sentinels", ("missing", "keep"))
        self.code, self.columns = code, frozenset(columns)


def quoted(*cells: str | float) -> str:
    """Cells of the user's file, short and on one line, for a message."""
    text = " ".join(", ".join(str(cell).removesuffix(".0") for cell in cells if cell != "").split())
    text = "".join(filter(str.isprintable, text[:100]))
    return f"“{text[:47]}…”" if len(text) > 48 else f"“{text}”"


def check_size(rows: int, columns: int) -> None:
    for size, limit, noun in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise TableError(f"The table has more than the limit of {limit:,} {noun}. Save a part of it.")
