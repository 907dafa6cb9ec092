"""Blocks of cells to typed columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np

from ralg_gui.tables.cells import (
    MANY_COLUMNS,
    MISSING_VALUE,
    Block,
    Cells,
    Look,
    among,
    cleaned,
    looks_of,
    spelled,
)
from ralg_gui.tables.conventions import Stretch, date_evidence, decimal_evidence, settle
from ralg_gui.tables.dates import read_dates
from ralg_gui.tables.errors import quoted
from ralg_gui.tables.levels import category_column, label_column, repeats
from ralg_gui.tables.numerals import Numerals, read_numerals
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Column, Kind
from ralg_gui.tables.threads import thread_pool
from solvers.arrays import Floats
from solvers.driver import Driver

KIND_SAMPLE = 2000  # cells, from all over a column
SERIALS = (25_000, 60_000)  # from 1968 to 2064

_DATE_NAME = re.compile(r"(.*[ _])?(date|datum|fecha|дата)([ _].*)?", re.IGNORECASE)


def _holds_serials(cells: Cells) -> bool:
    texts = [text for text in cells.texts[:KIND_SAMPLE] if text]
    numbers = np.append(cells.numbers[~np.isnan(cells.numbers)], read_numerals(texts).values["point"])
    return len(numbers) > 0 and bool(np.all((SERIALS[0] < numbers) & (numbers < SERIALS[1])))


def missing_codes(options: ImportOptions) -> frozenset[str]:
    return frozenset(map(str.lower, cleaned(options.missing)))


class Typing:
    """Makes the columns, fills in the `options` that it finds out, and keeps `notes`."""

    def __init__(self, options: ImportOptions, driver: Driver, known_decimal: str | None = None) -> None:
        self.options = options
        self.notes: list[str] = []
        self._driver = driver
        self._known_decimal = known_decimal  # that of the numbers which are already converted
        self._codes = missing_codes(options)

    def columns(self, names: dict[int, str], blocks: Sequence[Block]) -> tuple[Column, ...]:
        """`names` is by position in the blocks."""
        cells = {
            name: [Stretch(block.columns[at], block.row_numbers) for block in blocks]
            for at, name in names.items()
        }
        given = dict(self.options.kinds)
        kinds = {name: given.get(name) or self._kind_of(name, cells[name]) for name in cells}
        self.options = replace(self.options, kinds=tuple(kinds.items()))
        made = self._numbers({name: cells[name] for name in cells if kinds[name] is Kind.NUMBER})
        made |= self._dates({name: cells[name] for name in cells if kinds[name] is Kind.DATE})
        return tuple(made.get(name) or self._texts(name, kinds[name], cells[name]) for name in cells)

    def _kind_of(self, name: str, stretches: Sequence[Stretch]) -> Kind:
        """What most cells are. Numbers win a tie."""
        self._driver.check()
        pieces = [stretch.cells for stretch in stretches]
        with_text = [cells for cells in pieces if cells.texts]
        if _DATE_NAME.fullmatch(name) and all(map(_holds_serials, pieces)):
            self.notes.append(
                f"Column {quoted(name)} is read as a spreadsheet's day numbers: 45292 is 2024-01-01."
            )
            return Kind.DATE
        if not with_text:
            return Kind.NUMBER
        step = 1 + sum(len(cells.rows) for cells in pieces) // KIND_SAMPLE
        step += step > 1 and step % 2 == 0  # an odd step meets both of two alternating texts
        sample = [cells.texts[code] for cells in with_text for code in cells.codes[::step].tolist()]
        votes = step * np.bincount(looks_of(sample, MISSING_VALUE | self._codes), minlength=len(Look))
        votes[Look.NUMBER] += sum(np.count_nonzero(~np.isnan(cells.numbers)) for cells in pieces)
        if votes[Look.NUMBER] >= max(votes[Look.DATE], votes[Look.TEXT]):
            return Kind.NUMBER
        if votes[Look.DATE] >= votes[Look.TEXT]:
            return Kind.DATE
        return Kind.CATEGORY if repeats(cells.as_text() for cells in pieces) else Kind.LABEL

    def _numbers(self, columns: dict[str, list[Stretch]]) -> dict[str, Column]:
        read = {
            name: [(each, self._numerals(each.cells)) for each in columns[name] if each.cells.texts]
            for name in columns
        }
        evidence = [decimal_evidence(name, read[name], self.options.separator) for name in columns]
        marks, common = settle(evidence, self.options.decimal, self._known_decimal)
        self.options = replace(self.options, decimal=common)
        values = [
            self._in_one_unit(name, read.pop(name), mark or "point")
            for name, mark in zip(columns, marks, strict=True)
        ]
        with thread_pool(self._driver) as pool:  # joining the blocks is mostly copying
            each = pool.map if len(columns) < MANY_COLUMNS else map
            made = list(each(self._column, columns, repeat(Kind.NUMBER), columns.values(), values))
        if self._codes:  # -999 stands for -999.0 too
            codes = read_numerals(list(self._codes)).preferring(common or "point")
            for column in made:
                column.values[np.isin(column.values, codes)] = np.nan
        return {column.name: column for column in made}

    def _numerals(self, cells: Cells) -> Numerals:
        self._driver.check()
        numerals = read_numerals(cells.texts)
        if self._codes:  # -99.9 as a code says nothing of the decimal mark
            for values in numerals.values.values():
                values[among(cells.texts, self._codes)] = np.nan
        return numerals

    def _in_one_unit(self, name: str, read: list[tuple[Stretch, Numerals]], mark: str) -> list[Floats]:
        """Dollars among euros are unreadable, and so are percentages among plain numbers or the reverse."""
        if not any(numerals.units.view(np.uint32).any() for _, numerals in read):
            return [numerals.values[mark] for _, numerals in read]
        counts: Counter[str] = Counter()
        for stretch, numerals in read:
            counts[""] += int(np.count_nonzero(~np.isnan(stretch.cells.numbers)))
            for unit in set(numerals.units.tolist()):
                counts[unit] += stretch.count((numerals.units == unit) & numerals.readable)
        usual = counts.most_common(1)[0][0]
        if usual == "%":
            self.notes.append(f"Column {quoted(name)} holds percentages: 5% is read as 0.05.")
        currency = next((unit for unit, _ in counts.most_common() if unit not in ("", "%")), "")
        allowed = ["%"] if usual == "%" else ["", currency]
        return [
            np.where(
                np.isin(numerals.units, allowed) | (numerals.values[mark] == 0), numerals.values[mark], np.nan
            )
            for _, numerals in read
        ]

    def _dates(self, columns: dict[str, list[Stretch]]) -> dict[str, Column]:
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
        return {
            name: self._column(
                name, Kind.DATE, columns[name], [days[order or "dmy"] for _, days in read[name]]
            )
            for name, order in zip(columns, orders, strict=True)
        }

    def _days(self, cells: Cells) -> dict[str, Floats]:
        self._driver.check()
        read = read_dates(cells.texts)
        if self._codes:
            for days in read.values():
                days[among(cells.texts, self._codes)] = np.nan
        return read

    def _column(self, name: str, kind: Kind, stretches: Sequence[Stretch], read: list[Floats]) -> Column:
        """`read` has the values of the texts, for each stretch that has any."""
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
        if kind is Kind.LABEL:
            return label_column(name, pieces, self._codes, self._driver)
        column, notes = category_column(name, pieces, self._codes, self._driver)
        self.notes += notes
        return column
