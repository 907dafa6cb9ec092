"""Which row comes before which: by a model's Time and within its Group, or else as in the file."""

from functools import cached_property

import numpy as np

from ralg_gui.model.periods import Calendar, calendar_of
from ralg_gui.tables.errors import quoted
from ralg_gui.tables.levels import has_numeric_levels
from ralg_gui.tables.shapes import distinct
from ralg_gui.tables.table import Column, Kind, Table
from ralg_gui.tables.vocabulary import PERIOD, YEAR, is_named
from solvers.arrays import Bools, Floats, Ints
from solvers.inputs import Refusal
from solvers.wording import counted

NO_ROW = -1

_BREAK = 2**31  # more periods than any lag spans


def group_codes(column: Column) -> Floats:
    """Equal where the cells are. A label's text may stand among its levels more than once."""
    return column.spread(distinct(column.levels)[0]) if column.kind is Kind.LABEL else column.values


def can_be_time(column: Column) -> bool:
    """Years stay the Time when they are made a category, for an effect of each."""
    return column.kind in (Kind.NUMBER, Kind.DATE) or has_numeric_levels(column)


class TimeIndex:
    """Nothing is worked out until it is needed. A `calendar` stands in for the one that the times show."""

    def __init__(
        self,
        table: Table,
        time: str | None = None,
        group: str | None = None,
        calendar: Calendar | None = None,
    ) -> None:
        self.table, self._calendar = table, calendar
        self.time, self.group = (None if name is None else table[name] for name in (time, group))
        if self.time is not None and self.time.kind is Kind.CATEGORY:
            self.time = Column(self.time.name, Kind.NUMBER, self.time.spread([*map(float, self.time.levels)]))

    @cached_property
    def groups(self) -> Floats:
        return np.zeros(len(self.table)) if self.group is None else group_codes(self.group)

    @cached_property
    def clock(self) -> Column | None:
        """The Time, or else the first column of dates."""
        return self.time or next((each for each in self.table.columns if each.kind is Kind.DATE), None)

    @cached_property
    def order(self) -> Ints:
        """Group by group, the rows from first to last; without those that lack a Time or a Group."""
        rows = np.arange(len(self.table))
        if self.time is not None:
            rows = np.argsort(self.time.values, kind="stable")[
                : np.count_nonzero(~np.isnan(self.time.values))
            ]
        elif self.clock is not None:
            steps = np.diff(self.clock.values[~np.isnan(self.clock.values)])
            rows = rows[::-1] if (steps <= 0).all() and (steps < 0).any() else rows  # the newest comes first
        if self.group is not None:
            rows = rows[~np.isnan(self.groups[rows])]
            rows = rows[np.argsort(self.groups[rows], kind="stable")]
        return rows

    @cached_property
    def calendar(self) -> Calendar:
        if self._calendar is not None or self.clock is None:
            return self._calendar or Calendar()
        rows = self.order[~np.isnan(self.clock.values[self.order])]
        return calendar_of(
            self.clock.values[rows], np.diff(self.groups[rows]) == 0, self.clock.kind is Kind.DATE
        )

    def earlier(self, rows: Ints, lag: int) -> Ints:
        """For each of these rows, the one `lag` periods before; NO_ROW if there is none, or more than one."""
        found, places = np.full(len(rows), NO_ROW), self._places[rows]
        if lag < _BREAK:
            placed = places != NO_ROW
            found[placed] = self._rows_at(self._periods[places[placed]] - lag)
        return found

    def shifted(self, lag: int) -> Ints:
        """`earlier` for all rows. Searching in time order is several times faster."""
        found = np.full(len(self.table), NO_ROW)
        found[self.order] = self.earlier(self.order, lag)
        return found

    def around(self, row: int, offsets: Ints) -> Ints:
        """The rows so many periods after this one. Without a Time, later rows may lie past an empty one."""
        place = self._places[row]
        rows = self._rows_at(self._periods[place] + offsets)
        if self.time is None and self.group is None:
            ahead = (offsets > 0) & (place + offsets < len(self.order))
            rows[ahead] = self.order[place + offsets[ahead]]
        return rows

    def series_of(self, row: int) -> Ints:
        """The rows of this row's Group, in order."""
        return self.order[self.groups[self.order] == self.groups[row]]

    def group_sizes(self, rows: Ints) -> Ints:
        """How many of these rows each member of the Group has in `order`."""
        rows = rows if self.time is None else rows[~np.isnan(self.time.values[rows])]
        if self.group is None:
            return np.array([len(rows)] if len(rows) else [], np.int64)
        groups = self.groups[rows]
        return np.unique(groups[~np.isnan(groups)], return_counts=True)[1]

    def varies_within_groups(self, column: Column) -> bool:
        """A chick's weight does, and its diet does not."""
        changes = np.abs(np.diff(column.values[self.order])) > 0
        return bool((changes & (np.diff(self.groups[self.order]) == 0)).any())

    def why_no_lag(self, row: int) -> str:
        """Ends a sentence that begins with the lag's name."""
        for role in (self.time, self.group):
            if role is not None and np.isnan(role.values[row]):
                return f"needs “{role.name}”, which is missing"
        within = "" if self.group is None else f" of its “{self.group.name}”"
        if self.time is not None:
            return f"lies before the first “{self.time.name}”{within}, or in a missing or repeated one"
        return f"lies before the first row{within or ' or across an empty one'}"

    def refuse_repeats(self) -> None:
        """A few repeated times only cost the rows that need them."""
        if self.time is not None and 2 * self._repeats.sum() > len(self.order):
            rows = self.order[self._repeats][:2]
            first, second = self.table.row_numbers[rows]
            fix = "Choose the Group that tells them apart" if self.group is None else "Choose another Group"
            raise Refusal(
                f"Lags need one row for each “{self.time.name}”, but rows {first} and {second} both have "
                f"{quoted(self.time.text(rows[0]))}. {fix}, or no Time."
            )

    def lag_note(self) -> str | None:
        """What a reader must know of the lags."""
        within = "" if self.group is None else f", within each “{self.group.name}”"
        if self.time is not None:
            uneven = "" if self.calendar.regular else " It is unevenly spaced, so they count observations."
            return f"Lags follow “{self.time.name}”{within}.{uneven}"
        if self.group is not None:
            return f"Lags count rows{within}."
        # Lags only count rows here. Warn if a column that looks like time goes back, or if dates skip.
        numbers = [each for each in self.table.columns if each.kind is Kind.NUMBER]
        named = (each for pattern in (YEAR, PERIOD) for each in numbers if is_named(each.name, pattern))
        if (clock := self.clock or next(named, None)) is None or len(self.table) < 3:
            return None
        steps = np.diff(clock.values[self.order])
        known = steps[~np.isnan(steps)]
        is_odd = steps < 0
        if clock.kind is Kind.DATE and known.size:
            is_odd = (steps <= 0) | (steps > 1.5 * np.median(known))
        if not is_odd.any():
            return None
        places, first = (
            counted(int(is_odd.sum()), "place"),
            self.table.row_numbers[self.order[is_odd.argmax() + 1]],
        )
        return (
            f"Lags count rows, but “{clock.name}” skips or goes back in {places}, first at row {first}. "
            "Choose the Time, and any Group."
        )

    @cached_property
    def _places(self) -> Ints:
        """Each row's position in `order`; NO_ROW if it has none."""
        places = np.full(len(self.table), NO_ROW)
        places[self.order] = np.arange(len(self.order))
        return places

    @cached_property
    def _periods(self) -> Ints:
        """A count of periods for each row of `order`, which leaps where no lag may cross."""
        # All Groups share one rising count, so a lag is a subtraction and one search in `_rows_at`.
        # A repeated time adds 0. A new Group adds _BREAK, as does an empty row without a Time or Group.
        if len(self.order) < 2:
            return np.zeros(len(self.order), np.int64)
        if self.time is not None:
            times = self.time.values[self.order]
            steps = np.where(np.diff(times) == 0, 0, np.minimum(self.calendar.periods_between(times), _BREAK))
        elif self.group is not None:
            steps = np.ones(len(self.order) - 1)
        else:
            lines = np.abs(np.diff(self.table.row_numbers[self.order]))
            steps = np.where(lines == lines.min(), 1, _BREAK)  # some files have an empty line after every row
        steps[np.diff(self.groups[self.order]) != 0] = _BREAK
        return np.append(0, np.cumsum(steps.astype(np.int64)))

    @cached_property
    def _repeats(self) -> Bools:
        # Each row of `order` that shares its period with a neighbour. No lag may read such a row.
        ties = np.diff(self._periods) == 0
        return (np.append(ties, False) | np.append(False, ties))[: len(self.order)]

    def _rows_at(self, periods: Ints) -> Ints:
        places = np.searchsorted(self._periods, periods).clip(max=len(self.order) - 1)
        return np.where(
            (self._periods[places] == periods) & ~self._repeats[places], self.order[places], NO_ROW
        )
