"""Which rows a model can use, and why it cannot use the others."""

import numpy as np

from ralg_gui.model.coding import cells
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.spec import Factor, Spec
from ralg_gui.model.timing import NO_ROW, earlier_rows
from solvers.arrays import Bools


class Screening:
    def __init__(self, dataset: Dataset, spec: Spec) -> None:
        self._dataset = dataset
        weights = [] if spec.weights is None else [Factor(spec.weights)]
        self._factors = [spec.response, *spec.predictors, *weights]
        table = dataset.table
        self._earlier = {
            factor.lag: earlier_rows(table, factor.lag) for factor in self._factors if factor.lag
        }

        excluded = np.zeros(len(table), bool)
        # Through a generator, so that a long set does not keep the window waiting for the interpreter.
        excluded[np.fromiter((row for row in dataset.excluded), np.int64)] = True
        self.usable: Bools = ~excluded
        for factor in self._factors:
            self.usable &= ~np.isnan(cells(table, factor))
        for earlier in self._earlier.values():
            self.usable &= ~excluded[earlier]
        self.left_out = np.flatnonzero(~self.usable)

    def reason(self, row: int) -> str:
        """Why a row is left out."""
        if row in self._dataset.excluded:
            return "excluded by you"
        return next(reason for factor in self._factors if (reason := self._fault(factor, row)))

    def _fault(self, factor: Factor, row: int) -> str | None:
        table = self._dataset.table
        column = table[factor.column]
        source = int(self._earlier[factor.lag][row]) if factor.lag else row
        if source == NO_ROW:
            return f"{factor.name} lies before the first row or across an empty one"
        where = f" in row {table.row_numbers[source]}" if factor.lag else ""
        if source in self._dataset.excluded:
            return f"{factor.name} is{where}, which is excluded"
        if source in column.unreadable:
            return f"“{column.name}”{where} is unreadable: {column.unreadable[source]}"
        return f"“{column.name}”{where} is missing" if np.isnan(column.values[source]) else None
