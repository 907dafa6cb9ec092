"""Blocks of cells to typed columns.

`kinds` says what each column is. Numbers and dates are then read under every convention, such as both decimal
marks, and `conventions` settles which one holds. A column arrives in stretches, one from each block. Only a
stretch's distinct texts are parsed, and their values are then spread over its rows.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from ralg_gui.tables.cells import MANY_COLUMNS, MISSING_VALUE, Block, Cells, among, spelled
from ralg_gui.tables.conventions import Stretch, century_doubt, date_evidence, decimal_evidence, settle
from ralg_gui.tables.dates import FIRST_TWO_DIGIT_YEAR, read_dates
from ralg_gui.tables.durations import read_durations
from ralg_gui.tables.errors import AmbiguousFile, quoted
from ralg_gui.tables.kinds import holds_durations, kind_of, sample_of, text_kind
from ralg_gui.tables.levels import missing_codes, text_column
from ralg_gui.tables.numerals import Numerals, read_numerals
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.tables.units import Affix, units_of
from solvers.arrays import Floats
from solvers.driver import Driver

Stretches = dict[str, list[Stretch]]  # by column


class ColumnBuilder:
    """Makes the columns. It fills in `options` with what it finds out, and gathers `notes` for the user."""

    def __init__(self, options: ImportOptions, driver: Driver, known_decimal: str | None = None) -> None:
        self.options = options
        self.notes: list[str] = []
        self._driver = driver
        self._known_decimal = known_decimal  # that of the numbers which are already converted
        self._codes = missing_codes(options)

    def table(self, names: dict[int, str], blocks: Sequence[Block]) -> Table:
        """The table of the blocks' columns. `names` gives the name of each position that is wanted."""
        cells = {
            name: [Stretch(block.columns[at], block.row_numbers) for block in blocks]
            for at, name in names.items()
        }
        given = dict(self.options.kinds)
        kinds = {name: given.get(name) or self._kind_of(name, cells[name]) for name in cells}
        made: dict[str, Column] = {}
        numeric = [name for name in cells if kinds[name] is Kind.NUMBER]
        for name in numeric:
            # Whether 12:30 is hours or minutes is worth a question only in the likely response, the last one.
            if column := self._durations(name, cells[name], asks=name in given or name == numeric[-1]):
                made[name], kinds[name] = column, column.kind
        self.options = replace(self.options, kinds=tuple(kinds.items()))
        made |= self._numbers({name: cells[name] for name in numeric if name not in made})
        made |= self._dates({name: cells[name] for name in cells if kinds[name] is Kind.DATE})
        columns = (made.get(name) or self._texts(name, kinds[name], cells[name]) for name in cells)
        return Table(tuple(columns), np.concatenate([block.row_numbers for block in blocks]))

    def _kind_of(self, name: str, stretches: Sequence[Stretch]) -> Kind:
        self._driver.check()
        kind, note = kind_of(name, [stretch.cells for stretch in stretches], MISSING_VALUE | self._codes)
        self.notes += [note] if note else []
        return kind

    def _durations(self, name: str, stretches: list[Stretch], asks: bool) -> Column | None:
        """The column in seconds, or None if it holds no durations.

        If nothing tells whether 12:30 is h:mm or m:ss, ask the user if `asks`, or else return it as text.
        """
        if self.options.units == "missing" or not any(each.cells.texts for each in stretches):
            return None
        step, sample = sample_of([each.cells for each in stretches])
        plain = sum(np.count_nonzero(~np.isnan(each.cells.numbers)) for each in stretches)
        # Each sampled text stands for `step` cells. A column with more plain numbers than texts is numbers.
        if plain > step * len(sample) or not holds_durations(read_durations(sample), read_numerals(sample)):
            return None
        stretches = [each._replace(cells=each.cells.as_text()) for each in stretches]
        read = [(each, read_durations(each.cells.texts)) for each in stretches if each.cells.texts]
        reading = self.options.durations
        if short := next((each.first(found.short)[1] for each, found in read if found.short.any()), None):
            if reading is None and not any(found.certain.any() for _, found in read):
                if not asks:
                    return self._texts(name, text_kind([each.cells for each in stretches]), stretches)
                raise AmbiguousFile(
                    f"{short}, column {quoted(name)}, could be hours and minutes, or minutes and seconds. "
                    "Choose how to read such durations.",
                    "durations",
                    ("h:mm", "m:ss"),
                )
            self.options = replace(self.options, durations=reading or "m:ss")
        values = [np.where(found.short & (reading == "h:mm"), 60, 1) * found.seconds for _, found in read]
        for (each, _), seconds in zip(read, values, strict=True):
            seconds[among(each.cells.texts, self._codes)] = np.nan
        example = next(
            (
                f": {each.cells.texts[at]} is {spelled(float(seconds[at]))}"
                for (each, _), seconds in zip(read, values, strict=True)
                for at in np.flatnonzero(seconds > 0)[:1]
            ),
            "",
        )
        self.notes.append(f"Column {quoted(name)} is read in seconds{example}.")
        return replace(self._column(name, Kind.NUMBER, stretches, values), unit="s")

    def _numbers(self, columns: Stretches) -> dict[str, Column]:
        """The columns of numbers, by name. They are read together, since one may prove another's mark."""
        read = {
            name: [(each, self._numerals(each.cells)) for each in columns[name] if each.cells.texts]
            for name in columns
        }
        evidence = [decimal_evidence(name, read[name], self.options.separator) for name in columns]
        marks, common = settle(evidence, self.options.decimal, self._known_decimal)
        self.options = replace(self.options, decimal=common)
        units, values = {}, []
        for name, mark in zip(columns, marks, strict=True):
            units[name], of_texts = self._in_one_unit(name, columns[name], read.pop(name), mark or "point")
            values.append(of_texts)
        with self._driver.thread_pool() as pool:  # joining the blocks is mostly copying
            each = pool.map if len(columns) < MANY_COLUMNS else map
            made = list(each(self._column, columns, repeat(Kind.NUMBER), columns.values(), values))
        if self._codes:  # -999 stands for -999.0 too
            codes = read_numerals(list(self._codes)).preferring(common or "point")
            for column in made:
                column.values[np.isin(column.values, codes)] = np.nan
        return {
            each.name: replace(each, unit=units[each.name]) if units[each.name] else each for each in made
        }

    def _numerals(self, cells: Cells) -> Numerals:
        self._driver.check()
        numerals = read_numerals(cells.texts)
        if self._codes:  # -99.9 as a code says nothing of the decimal mark
            for values in numerals.values.values():
                values[among(cells.texts, self._codes)] = np.nan
        if self.options.units == "missing":
            for values in numerals.values.values():
                values[numerals.worded] = np.nan
        return numerals

    def _in_one_unit(
        self, name: str, stretches: Sequence[Stretch], read: list[tuple[Stretch, Numerals]], mark: str
    ) -> tuple[str, list[Floats]]:
        """The column's usual unit, and its texts' values. "5 lb" among kilograms is NaN, but "0 lb" is 0."""
        if all(len(numerals.affixes) == 1 for _, numerals in read):
            return "", [numerals.values[mark] for _, numerals in read]
        counts = Counter({Affix(): sum(int(np.sum(~np.isnan(each.cells.numbers))) for each in stretches)})
        for stretch, numerals in read:
            codes = stretch.cells.codes[numerals.readable[stretch.cells.codes]]
            found = np.bincount(numerals.codes[codes], minlength=len(numerals.affixes))
            counts.update(dict(zip(numerals.affixes, found.tolist(), strict=True)))
        units = units_of(counts)
        if units.usual == "%":
            self.notes.append(f"Column {quoted(name)} holds percentages: 5% is read as 0.05.")
        elif Affix(units.usual).is_word:
            self.notes.append(f"Column {quoted(name)} is in {quoted(units.usual)}.")
        if units.flags:
            flagged = sum(counts[each] for each in units.accepted if each.flag in units.flags)
            self.notes.append(
                f"Column {quoted(name)} has numbers flagged {quoted(*units.flags)}: {flagged:,} in all."
            )
        if any(each.is_word for each in units.accepted):
            self.options = replace(self.options, units="read")
        values = []
        for _, numerals in read:
            accepted = np.array([each in units.accepted for each in numerals.affixes])[numerals.codes]
            values.append(np.where(accepted | (numerals.values[mark] == 0), numerals.values[mark], np.nan))
        return units.usual, values

    def _dates(self, columns: Stretches) -> dict[str, Column]:
        """The columns of dates, by name. They are read together, since one may prove another's order."""
        columns = {
            name: [each._replace(cells=each.cells.as_text()) for each in columns[name]] for name in columns
        }
        read = {
            name: [(each, self._days(each.cells)) for each in columns[name] if each.cells.texts]
            for name in columns
        }
        given = self.options.date_order
        orders: Sequence[str | None] = [given] * len(columns)
        if given is None:
            orders, common = settle([date_evidence(name, read[name]) for name in columns], None)
            self.options = replace(self.options, date_order=common)
        made = {}
        for name, order in zip(columns, orders, strict=True):
            days = [(each, by_order[order or "dmy"]) for each, by_order in read[name]]
            if self.options.century is None and (doubt := century_doubt(name, days, order or "dmy")):
                raise doubt
            made[name] = self._column(name, Kind.DATE, columns[name], [values for _, values in days])
        return made

    def _days(self, cells: Cells) -> dict[str, Floats]:
        self._driver.check()
        read = read_dates(cells.texts, int(self.options.century or FIRST_TWO_DIGIT_YEAR))
        if self._codes:
            for days in read.values():
                days[among(cells.texts, self._codes)] = np.nan
        return read

    def _column(self, name: str, kind: Kind, stretches: Sequence[Stretch], read: list[Floats]) -> Column:
        """Join the stretches. `read` has the values of the texts, for each stretch that has any.

        A text that has no value, and is no word for a missing one, is kept as unreadable.
        """
        self._driver.check()
        of_texts = iter(read)
        unreadable: dict[int, str] = {}
        pieces, start = [], 0
        for cells, _ in stretches:
            values = next(of_texts) if cells.texts else np.zeros(0)
            pieces.append(cells.spread(values))
            if np.isnan(values).any():
                self._driver.check()
                failed = np.flatnonzero(
                    (np.isnan(values) & ~among(cells.texts, MISSING_VALUE | self._codes))[cells.codes]
                )
                texts = map(cells.texts.__getitem__, cells.codes[failed].tolist())
                unreadable.update(zip((start + cells.rows[failed]).tolist(), texts, strict=True))
            start += len(cells.numbers)
        joined = np.concatenate(pieces)
        for row in np.flatnonzero(np.isinf(joined)).tolist():
            unreadable[row], joined[row] = spelled(float(joined[row])), np.nan
        return Column(name, kind, joined, unreadable=unreadable)

    def _texts(self, name: str, kind: Kind, stretches: Sequence[Stretch]) -> Column:
        pieces = [stretch.cells.as_text() for stretch in stretches]
        column, notes = text_column(name, kind, pieces, self.options, self._driver)
        if notes:
            self.notes += notes
            self.options = replace(self.options, levels=self.options.levels or "tidy")
        return column
