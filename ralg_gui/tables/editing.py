"""Changed copies of a table. Columns that are not touched are shared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ralg_gui.tables.cells import MISSING_VALUE, Block, Cells, cleaned, spelled
from ralg_gui.tables.columns import ColumnBuilder
from ralg_gui.tables.dates import read_dates
from ralg_gui.tables.durations import read_durations
from ralg_gui.tables.errors import AmbiguousFile, TableError, quoted
from ralg_gui.tables.levels import levels_meant, sorted_levels
from ralg_gui.tables.numerals import read_numerals
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.tables.units import unit_key
from solvers.arrays import Ints
from solvers.driver import Driver

ROWS_AT_ONCE = 20_000


def with_cell(table: Table, row: int, column: str, text: str) -> Table:
    """Set a cell from typed text. An empty text, or one such as NA, makes it missing."""
    old = _column(table, column)
    if not 0 <= row < len(table):
        raise TableError(f"The table has {len(table):,} rows, so there is no row {row + 1:,} to change.")
    [text] = cleaned([text])
    unreadable = {at: cell for at, cell in old.unreadable.items() if at != row}
    new = replace(old, values=old.values.copy(), unreadable=unreadable)
    if old.kind is Kind.CATEGORY:
        new = _with_category(new, row, text)
    elif old.kind is Kind.LABEL:
        new.values[row] = len(old.levels) if text else np.nan
        new = replace(new, levels=(*old.levels, text)) if text else new
    elif text.lower() in MISSING_VALUE:
        new.values[row] = np.nan
    else:
        new.values[row] = _typed_number(text, old.unit) if old.kind is Kind.NUMBER else _typed_date(text)
    return _with_column(table, new)


def with_kind(table: Table, column: str, kind: Kind, driver: Driver | None = None) -> Table:
    """Read a column's cells, as they are shown, as another kind."""
    old, kind, driver = _column(table, column), Kind(kind), driver or Driver()
    if old.kind is kind:
        return table
    options = ImportOptions(separator="comma", kinds=((column, kind),))  # where 1.234 is a fraction, as shown
    try:
        [new] = (
            ColumnBuilder(options, driver)
            .table({0: column}, list(_shown(old, table.row_numbers, driver)))
            .columns
        )
    except AmbiguousFile as doubt:
        raise TableError(f"{doubt} Import the file again to do so.") from doubt
    if new.unreadable and np.isnan(new.values).all():
        example = quoted(next(iter(new.unreadable.values())))
        raise TableError(f"No cell of column {quoted(column)}, such as {example}, can be read as a {kind}.")
    return _with_column(table, replace(new, description=old.description, hidden=old.hidden))


def with_row_added(table: Table, values: Mapping[str, float]) -> Table:
    """Append a row, given as in `Column.values`. Columns that are not named get a missing cell."""
    for name, value in values.items():
        column = _column(table, name)
        has_levels = column.kind in (Kind.CATEGORY, Kind.LABEL)
        if np.isinf(value) or (has_levels and not np.isnan(value) and value not in range(len(column.levels))):
            raise TableError(f"Column {quoted(name)} cannot hold the value {value}.")
    columns = (
        replace(old, values=np.append(old.values, values.get(old.name, np.nan))) for old in table.columns
    )
    return Table(tuple(columns), np.append(table.row_numbers, table.row_numbers.max(initial=0) + 1))


def typed_number(text: str, unit: str = "") -> float:
    """A number as people type it, with either decimal mark; NaN if it is none. Refuses an ambiguous one."""
    numerals, durations = read_numerals([text]), read_durations([text])
    if unit == "s" and durations.certain[0]:
        return float(durations.seconds[0])
    point, comma = (float(values[0]) for values in numerals.values.values())
    if not numerals.readable[0] or (
        numerals.worded[0] and unit_key(numerals.affixes[-1].unit) != unit_key(unit)
    ):
        return np.nan
    if abs(point - comma) > 0 and "," in text:  # 1.234 is not in doubt: numbers are shown with a point
        raise TableError(f"{quoted(text)} could be {spelled(point)} or {spelled(comma)}. Type one of these.")
    return comma if np.isnan(point) else point


def _typed_number(text: str, unit: str) -> float:
    if np.isnan(value := typed_number(text, unit)):
        raise TableError(
            f"{quoted(text)} is not a number. Type one such as 12.5, or nothing for a missing value."
        )
    return value


def _typed_date(text: str) -> float:
    read = read_dates([text])
    readings = {float(read[order][0]) for order in ("dmy", "mdy") if not np.isnan(read[order][0])}
    if len(readings) != 1:
        fault = "could be either of two dates" if readings else "is not a date"
        raise TableError(f"{quoted(text)} {fault}. Type the year first, as in 2024-01-31.")
    return readings.pop()


def _with_category(column: Column, row: int, text: str) -> Column:
    """The category with `text` in this row. Levels keep their order, and one that no row has is dropped."""
    [level] = levels_meant([text], column.levels)
    texts = list(dict.fromkeys([*column.levels, level or ""]))
    column.values[row] = np.nan if level is None else texts.index(level)
    present = ~np.isnan(column.values)
    codes = column.values[present].astype(np.int64)
    levels = tuple(texts[code] for code in np.flatnonzero(np.bincount(codes)))
    if tuple(column.levels) == sorted_levels(column.levels):
        levels = sorted_levels(levels)
    position = {level: at for at, level in enumerate(levels)}
    column.values[present] = np.array([position.get(each, np.nan) for each in texts])[codes]
    return replace(column, levels=levels)


def with_levels_of(column: Column, levels: Sequence[str]) -> Column:
    """The category respelled to match these levels: "north" becomes "North". Texts with no match stay."""
    meant = levels_meant(column.levels, levels)
    position = {level: at for at, level in enumerate(dict.fromkeys(filter(None, meant)))}
    positions = np.array([position.get(each or "", np.nan) for each in meant], float)
    return replace(column, values=column.spread(positions), levels=tuple(position))


def _shown(column: Column, row_numbers: Ints, driver: Driver) -> Iterator[Block]:
    """A column's cells as text again."""
    for start in range(0, max(len(row_numbers), 1), ROWS_AT_ONCE):
        driver.check()
        stretch = slice(start, start + ROWS_AT_ONCE)
        keys = column.values[stretch]  # each missing cell has its own text, if any
        _, first, codes = np.unique(keys, return_index=True, return_inverse=True, equal_nan=False)
        texts = list(map(column.text, (start + first).tolist()))
        yield Block(
            row_numbers[stretch], [Cells(np.full(len(keys), np.nan), np.arange(len(keys)), codes, texts)]
        )


def _column(table: Table, name: str) -> Column:
    if name not in table:
        raise TableError(f"The table has no column {quoted(name)}.")
    return table[name]


def _with_column(table: Table, new: Column) -> Table:
    return replace(table, columns=tuple(new if old.name == new.name else old for old in table.columns))


def with_point_moved(table: Table, row: int, cells: dict[str, float]) -> Table:
    """With these numbers, by their columns' names, in one row."""
    columns = list(table.columns)
    for name, value in cells.items():
        values = table[name].values.copy()
        values[row] = value
        columns[table.names.index(name)] = replace(table[name], values=values)
    return replace(table, columns=tuple(columns))
