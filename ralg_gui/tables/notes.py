"""What reading skipped or could not read, in sentences."""

from collections.abc import Sequence

from ralg_gui.tables.cells import Block, Row
from ralg_gui.tables.errors import quoted
from ralg_gui.tables.options import ENCODINGS, ImportOptions
from ralg_gui.tables.sheet_markup import UNSAVED
from ralg_gui.tables.table import Column, Table
from solvers.arrays import Ints

MOST_LISTED = 5


def encoding_notes(given: ImportOptions, found: ImportOptions) -> list[str]:
    if given.encoding is None and found.encoding in ("cp1251", "cp1252"):
        return [
            f"The text is read as {ENCODINGS[found.encoding]}. If letters look wrong, choose the encoding."
        ]
    return []


def skipped_notes(rows: Sequence[Row], alone: bool) -> list[str]:
    shown = [f"{row.number} ({quoted(*row.cells[:30])})" for row in rows[:MOST_LISTED]]
    notes = [f"Skipped as not data: {_rows(shown, len(rows))}."] if rows else []
    return notes if alone else [*notes, "Skipped the second table, further down."]


def short_row_notes(blocks: Sequence[Block]) -> list[str]:
    count = sum(len(block.short) for block in blocks)
    shown = [str(number) for block in blocks for number in block.short[:MOST_LISTED]]
    return [f"Cells are missing at the end of {_rows(shown, count)}."] if count else []


def unreadable_notes(table: Table) -> list[str]:
    notes = []
    for column in table.columns:
        if note := unsaved_note(column):
            notes.append(note)
        elif count := len(column.unreadable):
            row = min(column.unreadable)
            others = f", like {count - 1:,} more in that column" if count > 1 else ""
            notes.append(
                f"{quoted(column.unreadable[row])} in row {table.row_numbers[row]}, "
                f"column {quoted(column.name)}, is no {column.kind} and counts as missing{others}."
            )
    return notes


def unsaved_note(column: Column) -> str | None:
    if UNSAVED not in column.unreadable.values() and UNSAVED not in column.levels:
        return None
    return (
        f"Column {quoted(column.name)} has formulas with no saved value. "
        "Open the file in a spreadsheet, save it there, and open it again."
    )


def listed_rows(numbers: Ints) -> str:
    return _rows(list(map(str, numbers[:MOST_LISTED])), len(numbers))


def _rows(shown: Sequence[str], count: int) -> str:
    more = f" and {count - MOST_LISTED:,} more" if count > MOST_LISTED else ""
    return f"{'row' if count == 1 else 'rows'} {', '.join(shown[:MOST_LISTED])}{more}"
