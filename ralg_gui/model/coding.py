"""From terms to the columns of X. The same coding serves the fit and later predictions."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ralg_gui.model import spline
from ralg_gui.model.spec import Factor, Spec, Term, Transform, column_named
from ralg_gui.model.time_index import NO_ROW, TimeIndex
from ralg_gui.tables.table import Kind
from solvers.arrays import Floats, Ints
from solvers.inputs import Refusal
from solvers.wording import listed, number

INTERCEPT = "Intercept"
MAX_COEFFICIENTS = 10_000
MAX_CELLS = 1_000_000_000
_BLOCK_CELLS = 50_000  # rows are copied in blocks that stay in the cache

# What one column of X multiplies together: each factor with its level, or with the number of a spline's
# column, counted from 1, or with None for a plain number.
Parts = tuple[tuple[Factor, str | int | None], ...]


@dataclass(frozen=True)
class Regressor:
    """One column of X: a product of numbers, indicators of levels, and columns of splines."""

    parts: Parts
    name: str  # no other coefficient of the model has it


def cells(index: TimeIndex, factor: Factor) -> Floats:
    """The factor's cell for each row, before any transform; NaN where there is none."""
    values = column_named(index.table, factor.column).values
    return _taken(values, index.shifted(factor.lag)) if factor.lag else values


def _taken(values: Floats, rows: Ints) -> Floats:
    return np.where(rows == NO_ROW, np.nan, values[rows])


def values_of(index: TimeIndex, factor: Factor, rows: Ints) -> Floats:
    """The factor's values in these rows, which must ascend or descend: transformed, but before any spline."""
    table = index.table
    values = column_named(table, factor.column).values
    if factor.lag:
        rows = index.earlier(rows, factor.lag)
        values = _taken(values, rows)
    elif len(rows) < len(values) or rows[0] != 0:  # otherwise they are all the rows, in order
        values = values[rows]
    if not can_give(table[factor.column].kind, factor):
        raise Refusal(f"{factor.name} needs a column of numbers, and “{factor.column}” is not one.")
    if not factor.transform.is_log:
        return factor.transform.apply(values)
    bad = np.flatnonzero(values <= factor.transform.floor)
    if bad.size:
        row = rows[bad[0]]
        advice = "do without the logarithm" if values[bad].min() < 0 else "take log(1 + x) instead"
        raise Refusal(
            f"{factor.name} is undefined in row {table.row_numbers[row]}, where “{factor.column}” is "
            f"{number(values[bad[0]])}. Exclude such rows, or {advice}."
        )
    return factor.transform.apply(values)


def can_give(kind: Kind, factor: Factor) -> bool:
    """Whether the factor can be made from such a column: a transform needs numbers, and a spline an order."""
    if factor.transform is not Transform.NONE:
        return kind is Kind.NUMBER
    return not factor.knots or kind in (Kind.NUMBER, Kind.DATE)


def levels_in(index: TimeIndex, spec: Spec, rows: Ints) -> dict[Factor, tuple[str, ...]]:
    """The levels that each category takes in these rows, its base first."""
    found = {}
    for factor in spec.predictors:
        column = index.table[factor.column]
        if column.kind is Kind.CATEGORY:
            present = np.flatnonzero(np.bincount(values_of(index, factor, rows).astype(int)))
            levels = [column.levels[code] for code in present.tolist()]
            base = dict(spec.bases).get(factor.column, levels[0])
            if base not in levels:
                raise Refusal(f"The base level “{base}” of “{factor.column}” is not among {listed(levels)}.")
            found[factor] = (base, *(level for level in levels if level != base))
    return found


def regressors(spec: Spec, levels: Mapping[Factor, Sequence[str]]) -> tuple[Regressor, ...]:
    """Treatment coding. A category omits its base level if the model already has the term without it."""
    covered: set[frozenset[Factor]] = {frozenset(term.factors) for term in spec.terms}
    # A spline holds its straight line.
    covered |= {frozenset(factor.straight for factor in term.factors) for term in spec.terms}
    if spec.intercept:
        covered.add(frozenset())
    coded: list[Parts] = []
    for term in spec.terms:
        choices: list[Sequence[str | int | None]] = []
        for factor in term.factors:
            if factor not in levels:
                choices.append(range(1, factor.df + 1) or [None])
                continue
            rest = frozenset(term.factors) - {factor}
            # All levels together add up to `rest`, so if the model has that, the first, the base, is skipped.
            # The empty `rest` is the intercept.
            choices.append(levels[factor][rest in covered :])
            # The model now gives `rest` either way, so a later category on it omits its base.
            covered.add(rest)
        _check_count(term, len(coded) + int(np.prod([len(each) for each in choices], dtype=float)))
        coded += [tuple(zip(term.factors, each, strict=True)) for each in itertools.product(*choices)]
    return _named(coded)


def _named(coded: Sequence[Parts]) -> tuple[Regressor, ...]:
    """A column of the file may be called Intercept or log(x). It then gives way, as "Intercept (column)"."""
    names, taken = {}, {INTERCEPT}
    # Plain columns of the file sort last, so they are the ones renamed when two names clash.
    for parts in sorted(
        dict.fromkeys(coded), key=lambda parts: parts == ((Factor(parts[0][0].column), None),)
    ):
        name = " × ".join(
            factor.name if level is None else f"{factor.name}: {level}" for factor, level in parts
        )
        while name in taken:
            name += " (column)"
        names[parts] = name
        taken.add(name)
    return tuple(Regressor(parts, names[parts]) for parts in coded)


def matrix(index: TimeIndex, coded: Sequence[Regressor], rows: Ints) -> Floats:
    """X for these rows. A missing number gives NaN; a missing or unknown level gives zeros."""
    if len(rows) * len(coded) > MAX_CELLS:
        raise Refusal(
            f"{len(rows):,} rows × {len(coded):,} coefficients is past the limit of {MAX_CELLS:,} cells."
        )
    table, factors = index.table, {factor for regressor in coded for factor, _ in regressor.parts}
    values = {factor: values_of(index, factor, rows) for factor in factors}
    codes = {
        factor: {level: code for code, level in enumerate(table[factor.column].levels)}
        for factor in factors
        if table[factor.column].kind is Kind.CATEGORY
    }

    def part(factor: Factor, level: str | int | None, block: slice, bases: Mapping[Factor, Floats]) -> Floats:
        if isinstance(level, str):
            return np.asarray(values[factor][block] == codes[factor].get(level, -1))
        return values[factor][block] if level is None else bases[factor][:, level - 1]

    X = np.empty((len(rows), len(coded)))
    height = max(1024, _BLOCK_CELLS // max(len(coded), 1))
    splines = [factor for factor in factors if factor.knots]
    for start in range(0, len(rows), height):
        block = slice(start, start + height)
        bases = {factor: spline.basis(factor.knots, values[factor][block]) for factor in splines}
        for j, regressor in enumerate(coded):
            parts = [part(factor, level, block, bases) for factor, level in regressor.parts]
            X[block, j] = parts[0] if len(parts) == 1 else np.prod(parts, axis=0)
    return X


def _check_count(term: Term, count: int) -> None:
    if count > MAX_COEFFICIENTS:
        raise Refusal(
            f"With {term.name} the model has {count:,} coefficients; the limit is {MAX_COEFFICIENTS:,}."
        )
