"""A file or pasted text to a `Table`.

`formats` opens a source. A typed one gives its table. Any other gives its first rows, in which `layout`
finds the header; `body` gathers the rows of data into blocks, and `columns` types them.
"""

from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ralg_gui.tables import archives, notes
from ralg_gui.tables.body import Body
from ralg_gui.tables.cells import MISSING_VALUE, Block, cleaned, spelled
from ralg_gui.tables.columns import ColumnBuilder
from ralg_gui.tables.errors import AmbiguousFile, TableError, check_size
from ralg_gui.tables.formats import SUFFIXES, ZIP, format_of, opened
from ralg_gui.tables.header import column_names
from ralg_gui.tables.layout import Layout, find_layout
from ralg_gui.tables.levels import missing_codes
from ralg_gui.tables.options import ImportOptions, Pasted, Reading
from ralg_gui.tables.plan import Plan, plan_for
from ralg_gui.tables.sentinels import blank_sentinels
from ralg_gui.tables.separators import refuse_doubtful_commas
from ralg_gui.tables.statistical import TypedSource
from ralg_gui.tables.table import Table
from ralg_gui.tables.text_source import TextSource
from ralg_gui.tables.totals import subtotal_notes, total_rows
from ralg_gui.tables.workbook import SheetSource
from solvers.arrays import Ints
from solvers.driver import Driver

__all__ = ["SUFFIXES", "Imported", "Pasted", "member_names", "outline", "read_table"]

AUTOMATIC = ImportOptions()


class Imported(NamedTuple):
    table: Table
    options: ImportOptions  # with what was found out; still None where the file gives no sign either way
    notes: tuple[str, ...]  # what was skipped or could not be read, in sentences
    sheets: tuple[str, ...]  # empty unless the file is a workbook


def read_table(
    source: Path | Pasted,
    options: ImportOptions = AUTOMATIC,
    driver: Driver | None = None,
    *,
    max_rows: int | None = None,
) -> Imported:
    """The source's table, with the options that gave it and notes. `max_rows` cuts it short for a preview.

    Raises `AmbiguousFile` if an option is needed, and `TableError` if there is no table to read.
    """
    return _read(source, Reading(options, driver or Driver(), max_rows), frozenset())


class Outline(NamedTuple):
    rows: list[tuple[int, list[str]]]  # the first ones as text, each with its number in the file
    sheets: tuple[str, ...]  # empty unless the file is a workbook


def outline(
    source: Path | Pasted, options: ImportOptions = AUTOMATIC, count: int = 50, driver: Driver | None = None
) -> Outline:
    """What can be shown of a file even if `read_table` refuses it. A typed file has nothing."""
    reading = Reading(options, driver or Driver(), count, any_sheet=True)
    with suppress(TableError), opened(source, reading) as found:
        if not isinstance(found, TypedSource):
            rows = [(row.number, cleaned(list(map(spelled, row.cells)))) for row in found.head[:count]]
            return Outline(rows, found.sheets)
    return Outline([], ())


def member_names(source: Path | Pasted) -> tuple[str, ...]:
    """The files in a zip archive; none for anything else."""
    with suppress(TableError, OSError):
        if isinstance(source, Path) and format_of(source) is ZIP:
            return tuple(archives.members(source))
    return ()


def _read(source: Path | Pasted, reading: Reading, as_text: frozenset[int]) -> Imported:
    """Read the table. The columns at the positions `as_text` keep their spelling until they are typed."""
    options, driver = reading.options, reading.driver
    driver.report("Opening")
    missing = MISSING_VALUE | missing_codes(options)
    with opened(source, reading) as rows:
        if isinstance(rows, TypedSource):
            return Imported(rows.table, rows.options, tuple(rows.notes), ())
        layout = find_layout(rows.head, rows.options, missing)
        found = replace(rows.options, header_row=layout.header.number if layout.header else 0)
        if found.separator == "spaces" and not (options.separator or options.header_row):
            refuse_doubtful_commas(layout.data)
        driver.check()
        plan = plan_for(layout, found, as_text)
        body = Body(layout, plan, missing, found)
        blocks = _gather(rows, body, plan, layout, reading)

    driver.report("Finding the columns' types")
    blocks, hidden_notes = _without_hidden(blocks, rows.hidden_rows, options.hidden_rows)
    names = column_names(layout.header, blocks)
    typing = ColumnBuilder(found, driver, plan.decimal)
    table = typing.table(names, blocks)
    # Converting early turns 00501 into 501. If that may have harmed some columns, start again without it.
    if respelled := plan.may_have_lost_spelling({at: table[name] for at, name in names.items()}):
        return _read(source, reading, as_text | respelled)
    totals, total_notes = total_rows(table, options.totals, is_whole=reading.max_rows is None)
    if len(totals):  # type the columns again, since a cell such as "Total" may have swayed them
        blocks, typing = _without(blocks, totals), ColumnBuilder(found, driver, plan.decimal)
        table = typing.table(names, blocks)
    hidden = {names[at] for at in rows.hidden_columns if at in names}
    table = replace(
        table,
        columns=tuple(replace(each, hidden=True) if each.name in hidden else each for each in table.columns),
    )
    said = (
        *notes.encoding_notes(options, found),
        *notes.skipped_notes([*layout.skipped, *body.skipped], layout.alone),
        *hidden_notes,
        *total_notes,
        *subtotal_notes(table),
        *notes.short_row_notes(blocks),
        *typing.notes,
        *blank_sentinels(table, options.sentinels),
        *notes.unreadable_notes(table),
    )
    return Imported(table, typing.options, said, rows.sheets)


def _gather(
    source: TextSource | SheetSource, body: Body, plan: Plan, layout: Layout, reading: Reading
) -> Sequence[Block]:
    blocks: list[Block] = []
    count, driver, max_rows = 0, reading.driver, reading.max_rows
    with closing(source.rest(plan)) as rest:
        for block in body.blocks(rest if layout.alone else ()):
            driver.check()
            driver.report("Reading", source.fraction_read)
            count += len(block.row_numbers)
            check_size(count, plan.width)
            if max_rows is not None and count >= max_rows:
                size = len(block.row_numbers)
                return [*blocks, block.without(range(size - (count - max_rows), size))]
            blocks.append(block)
    if not blocks:
        raise TableError("There are no rows of data below the header.")
    return blocks


def _without_hidden(
    blocks: Sequence[Block], hidden: Sequence[int], choice: str | None
) -> tuple[Sequence[Block], list[str]]:
    """The blocks after the user's `choice` on hidden rows, and a note. With no choice, ask."""
    if not hidden:
        return blocks, []
    numbers = np.intersect1d(hidden, np.concatenate([block.row_numbers for block in blocks]))
    if not len(numbers):
        return blocks, []
    rows = notes.listed_rows(numbers)
    if choice is None:
        raise AmbiguousFile(
            f"The sheet hides or filters out {rows}. Choose whether to skip or keep hidden rows.",
            "hidden_rows",
            ("skip", "keep"),
        )
    if choice == "keep":
        return blocks, [f"Kept, though the sheet hides them: {rows}."]
    if not (visible := _without(blocks, numbers)):
        raise TableError("Every row of data is hidden. Choose to keep hidden rows.")
    return visible, [f"Skipped as hidden: {rows}."]


def _without(blocks: Sequence[Block], numbers: Ints) -> list[Block]:
    kept = (block.without(np.flatnonzero(np.isin(block.row_numbers, numbers))) for block in blocks)
    return [block for block in kept if len(block.row_numbers)]
