"""A file or pasted text to a `Table`.

A source gives its first rows, in which `layout` finds the header. `body` gathers the rows of data
into blocks, and `columns` types them.
"""

import io
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ralg_gui.tables.body import Body
from ralg_gui.tables.cells import MISSING_VALUE, Block, cleaned, spelled
from ralg_gui.tables.columns import Typing, missing_codes
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.layout import Layout, find_layout
from ralg_gui.tables.limits import check_size
from ralg_gui.tables.names import column_names
from ralg_gui.tables.notes import encoding_notes, short_row_notes, skipped_notes, unreadable_notes
from ralg_gui.tables.options import ImportOptions, Pasted
from ralg_gui.tables.plan import Plan, plan_for
from ralg_gui.tables.separators import refuse_doubtful_commas
from ralg_gui.tables.table import Table
from ralg_gui.tables.text_source import TextSource
from ralg_gui.tables.totals import subtotal_notes, without_unnamed_total
from ralg_gui.tables.workbook import SIGNATURES, SheetSource, open_workbook
from solvers.driver import Driver

__all__ = ["SUFFIXES", "Imported", "Pasted", "raw_rows", "read_table", "sheet_names"]

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".prn", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
AUTOMATIC = ImportOptions()

Source = TextSource | SheetSource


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
    """Raises `AmbiguousFile` if an option is needed, and `TableError` if there is no table to read."""
    driver = driver or Driver()
    driver.report("Opening")
    missing = MISSING_VALUE | missing_codes(options)
    with _opened(source, options, driver, preview=max_rows is not None) as opened:
        layout = find_layout(opened.head, opened.options, missing)
        found = replace(opened.options, header_row=layout.header.number if layout.header else 0)
        if found.separator == "spaces" and not (options.separator or options.header_row):
            refuse_doubtful_commas(layout.data)
        driver.check()
        plan = plan_for(layout, found)
        body = Body(layout, plan, missing, found)
        blocks = _gather(opened, body, plan, layout, driver, max_rows)

    driver.report("Finding the columns' types")
    typing = Typing(found, driver, plan.decimal)
    names = column_names(layout.header, blocks)
    given = dict(options.kinds)
    columns = typing.columns(names, blocks)
    texts = {column.name: column.kind for column in columns if column.levels}
    if any(names.get(at) in texts and names[at] not in given for at in plan.numeric):
        # A column that began with numbers is text after all, in which 007 and 7 differ.
        return read_table(
            source, replace(options, kinds=tuple((given | texts).items())), driver, max_rows=max_rows
        )
    table = Table(columns, np.concatenate([block.row_numbers for block in blocks]))
    table, total_notes = without_unnamed_total(table, options.totals) if max_rows is None else (table, [])
    notes = (
        *encoding_notes(options, found),
        *skipped_notes([*layout.skipped, *body.skipped], layout.alone),
        *total_notes,
        *subtotal_notes(table),
        *short_row_notes(blocks),
        *typing.notes,
        *unreadable_notes(table),
    )
    return Imported(table, typing.options, notes, opened.sheets)


def raw_rows(
    source: Path | Pasted, options: ImportOptions = AUTOMATIC, count: int = 50, driver: Driver | None = None
) -> list[tuple[int, list[str]]]:
    """The first rows as text, each with its number in the file. Empty if even that is impossible."""
    try:
        with _opened(source, options, driver or Driver(), preview=True, any_sheet=True) as opened:
            return [(row.number, cleaned(list(map(spelled, row.cells)))) for row in opened.head[:count]]
    except TableError:
        return []


def sheet_names(source: Path | Pasted, driver: Driver | None = None) -> tuple[str, ...]:
    """The sheets of a workbook, even if `read_table` refuses it; none for anything else."""
    try:
        if isinstance(source, Pasted) or not _is_workbook(source):
            return ()
        with open_workbook(source, driver or Driver()) as workbook:
            return tuple(workbook.visible)
    except (TableError, OSError):
        return ()


@contextmanager
def _opened(
    source: Path | Pasted, options: ImportOptions, driver: Driver, preview: bool, any_sheet: bool = False
) -> Iterator[Source]:
    if isinstance(source, Pasted):
        text = io.BytesIO(source.text.encode(errors="replace"))
        yield TextSource(text, replace(options, encoding="utf-8"), driver, None)
        return
    try:
        if _is_workbook(source):
            with open_workbook(source, driver) as workbook:
                yield SheetSource(workbook, options, any_sheet=any_sheet)
        else:
            with source.open("rb") as file:
                yield TextSource(file, options, driver, None if preview else source)
    except OSError as error:
        raise TableError(f"Cannot read {source.name or source}: {error.strerror or error}.") from error


def _is_workbook(path: Path) -> bool:
    if path.exists() and not path.is_file():
        raise TableError(f"{path.name or path} is not a file. Choose a file that holds a table.")
    with path.open("rb") as file:
        return file.read(4) in SIGNATURES


def _gather(
    source: Source, body: Body, plan: Plan, layout: Layout, driver: Driver, max_rows: int | None
) -> Sequence[Block]:
    blocks: list[Block] = []
    count = 0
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
