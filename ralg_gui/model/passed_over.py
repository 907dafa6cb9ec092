"""Notes on the columns that a model leaves out, though they hold numbers or were likely meant to."""

import re
from collections.abc import Collection
from itertools import islice

from ralg_gui.model.roles import identifiers
from ralg_gui.tables import vocabulary
from ralg_gui.tables.errors import quoted
from ralg_gui.tables.notes import unsaved_note
from ralg_gui.tables.table import Column, Kind, Table
from solvers.wording import listed

MOST_NOTES = 5

_SAMPLE_LEVELS = 50
_FEW_LEVELS = 6  # are classes, such as 18-25
# Starts with a digit, perhaps after one symbol ("12 kg", "<5"), or holds a decimal ("ca. 1.5").
_LIKE_NUMBER = re.compile(r"[^\w\s]?\s?\d|.*\d[.,]\d")
_PLAIN_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


def passed_over_notes(table: Table, used: Collection[str]) -> list[str]:
    unused = [each for each in table.columns if each.name not in used]
    reasons = {
        "row numbers, identifiers or codes": [name for name in identifiers(table) if name not in used],
        "hidden in the workbook": [each.name for each in unused if each.hidden and each.kind is Kind.NUMBER],
    }
    notes = [
        f"Not in the model, as {reason}: {listed([*map(quoted, names)])}."
        for reason, names in reasons.items()
        if names
    ]
    return [*notes, *islice(filter(None, (_unread(each) for each in unused if not each.hidden)), MOST_NOTES)]


def _unread(column: Column) -> str | None:
    name = quoted(column.name)
    if not column.has_values:
        if not column.unreadable:  # as where every formula gave #DIV/0!
            return f"{name} is not in the model: all its cells are empty or missing."
        cell = quoted(next(iter(column.unreadable.values())))
        return (
            unsaved_note(column)
            or f"{name} is not in the model: no cell, such as {cell}, is a {column.kind}."
        )
    if not column.levels or vocabulary.is_named(column.name, vocabulary.IDENTIFIER):
        return None
    if vocabulary.is_named(column.name, vocabulary.RESPONSE):
        return f"{name} is not the response: it holds text, such as {quoted(column.levels[0])}."
    if column.kind is Kind.CATEGORY and len(column.levels) <= _FEW_LEVELS:
        return None
    # An even sample of the texts. If most look like numbers, name one that is no plain number.
    cells = [*filter(None, column.levels[:: 1 + len(column.levels) // _SAMPLE_LEVELS]), column.levels[-1]]
    odd = [cell for cell in cells if cell and not _PLAIN_NUMBER.fullmatch(cell)]
    if odd and 2 * sum(bool(_LIKE_NUMBER.match(cell)) for cell in cells) > len(cells):
        return f"{name} is not in the model: it is read as text, since {quoted(odd[0])} is no plain number."
    return None
