"""What the first rows tell of the others, so that plain numbers are converted as they arrive.

Converting early is fast, but loses the spelling: 00501 becomes 501. Where that turns out to matter,
`reading` reads the file again with those columns as text.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ralg_gui.tables.cells import Cells, Look, Row, spelled
from ralg_gui.tables.conventions import Stretch, decimal_evidence
from ralg_gui.tables.header import header_names
from ralg_gui.tables.kinds import LEAST_CODE_DIGITS, PADDED
from ralg_gui.tables.layout import Layout
from ralg_gui.tables.numerals import read_numerals
from ralg_gui.tables.options import DECIMAL_MARKS, ImportOptions
from ralg_gui.tables.sample import SAMPLE_ROWS
from ralg_gui.tables.table import Column, Kind

LEAST_CODES = 50  # fewer numbers may have one length by chance


class Plan(NamedTuple):
    width: int
    numeric: frozenset[int]  # the columns that start with numbers, or with nothing
    decimal: str | None  # if all those use one mark; otherwise their fractions stay text for now
    grouping: str | None = None  # what stands between thousands
    # The numeric columns that start like codes, each with its count of digits.
    widths: tuple[tuple[int, int], ...] = ()

    def may_have_lost_spelling(self, columns: Mapping[int, Column]) -> frozenset[int]:
        """The positions to read again: columns that proved to be text, or hold a 501 that may be 00501."""
        texts = {at for at in self.numeric if at in columns and columns[at].levels}
        numbers = ((at, width) for at, width in self.widths if columns[at].kind is Kind.NUMBER)
        return frozenset(texts | {at for at, width in numbers if columns[at].span[0] < 10 ** (width - 1)})


def plan_for(layout: Layout, options: ImportOptions, as_text: frozenset[int]) -> Plan:
    """The plan for a file's head. The columns at the positions `as_text` are not converted early."""
    names, kinds = header_names(layout.header, layout.width), dict(options.kinds)
    numeric = frozenset(
        at
        for at, look in enumerate(layout.looks.tolist())
        if look in (Look.EMPTY, Look.NUMBER)
        and kinds.get(names[at], Kind.NUMBER) is Kind.NUMBER
        and at not in as_text
    )
    if options.sheet is not None:  # a workbook's numbers have no spelling
        return Plan(layout.width, numeric, options.decimal)
    rows: list[Row] = [row for row in layout.data[:SAMPLE_ROWS] if len(row.cells) >= layout.width]
    widths = {}
    # Whole numbers may be codes. With a leading zero they stay text. If all have one length, it goes into
    # `widths`, so that a shorter number further down is noticed. A float holds 15 digits exactly.
    for at in numeric if rows else ():
        if names[at] not in kinds and len(first := spelled(rows[0].cells[at])) > 1 and first.isdecimal():
            texts = [spelled(row.cells[at]) for row in rows]
            if any(map(PADDED.fullmatch, texts)):
                numeric -= {at}
            elif (
                LEAST_CODE_DIGITS <= len(first) <= 15
                and len(rows) >= LEAST_CODES
                and all(len(text) == len(first) for text in texts)
            ):
                widths[at] = len(first)
    cells = Cells.of([row.cells[at] for row in rows for at in numeric])
    decimal = options.decimal or _only_mark(cells, options.separator)
    grouping = _grouping(cells.texts, decimal) if decimal and options.separator != "spaces" else None
    return Plan(layout.width, numeric, decimal, grouping, tuple(widths.items()))


def with_plain_numbers(columns: Sequence[Cells], plan: Plan) -> list[Cells]:
    """Convert the numeric columns that hold nothing but numbers without a unit, all in one go."""
    chosen = [at for at in plan.numeric if columns[at].texts]
    numerals = read_numerals(list(chain(*(columns[at].texts for at in chosen))))
    values = numerals.values[plan.decimal or "point"]
    # While the mark is unknown, a text is plain only if both marks give it the same value.
    plain = (numerals.codes == 0) & ~numerals.padded & (values == numerals.values[plan.decimal or "comma"])
    converted, start = list(columns), 0
    for at in chosen:
        stop = start + len(columns[at].texts)
        if plain[start:stop].all():
            converted[at] = Cells(columns[at].spread(values[start:stop]))
        start = stop
    return converted


def _only_mark(cells: Cells, separator: str | None) -> str | None:
    """The decimal mark that the cells prove. None if they prove neither, or both."""
    numerals = read_numerals(cells.texts)
    if all(numerals.only(mark).any() for mark in DECIMAL_MARKS):
        return None
    stretch = Stretch(cells, np.zeros(len(cells.numbers), np.int64))
    return decimal_evidence("", [(stretch, numerals)], separator).shown


def _grouping(texts: Sequence[str], decimal: str) -> str | None:
    """The sign that groups thousands, as the comma does in 12,345.6. None if no text shows one."""
    joined = "\n".join(texts)
    signs = [sign for sign in ",.' " if sign != DECIMAL_MARKS[decimal] and sign in joined]
    return next((sign for sign in signs if re.search(rf"\d[{sign}]\d{{3}}", joined)), None)
