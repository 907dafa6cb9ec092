"""Which rows a model can use, and why it cannot use the others."""

import numpy as np

from ralg_gui.model.coding import cells
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.spec import Factor, Spec
from ralg_gui.model.time_index import NO_ROW, TimeIndex
from solvers.arrays import Bools


class RowMask:
    def __init__(self, dataset: Dataset, spec: Spec) -> None:
        self._dataset = dataset
        weights = [] if spec.weights is None else [Factor(spec.weights)]
        self._factors = [spec.response, *spec.predictors, *weights]
        table = dataset.table
        self.index = TimeIndex(table, spec.time, spec.group)

        excluded = np.zeros(len(table), bool)
        # Through a generator, so that a long set does not keep the window waiting for the interpreter.
        excluded[np.fromiter((row for row in dataset.excluded), np.int64)] = True
        self.usable: Bools = ~excluded
        for factor in self._factors:
            self.usable &= ~np.isnan(cells(self.index, factor))
        for lag in {factor.lag for factor in self._factors if factor.lag and dataset.excluded}:
            self.usable &= ~excluded[self.index.shifted(lag)]
        self.left_out = np.flatnonzero(~self.usable)

    def reason(self, row: int) -> str:
        """Why a row is left out."""
        if row in self._dataset.excluded:
            return "excluded by you"
        return next(reason for factor in self._factors if (reason := self._fault(factor, row)))

    def _fault(self, factor: Factor, row: int) -> str | None:
        table = self._dataset.table
        column = table[factor.column]
        source = int(self.index.earlier(np.array([row]), factor.lag)[0]) if factor.lag else row
        if source == NO_ROW:
            return f"{factor.name} {self.index.why_no_lag(row)}"
        where = f" in row {table.row_numbers[source]}" if factor.lag else ""
        if source in self._dataset.excluded:
            return f"{factor.name} is{where}, which is excluded"
        if source in column.unreadable:
            return f"“{column.name}”{where} is unreadable: {column.unreadable[source]}"
        return f"“{column.name}”{where} is missing" if np.isnan(column.values[source]) else None
