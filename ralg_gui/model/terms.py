"""Edits of a model's terms. Each takes a spec and returns another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.spec import POWERS, Factor, Spec, Term, Transform
from ralg_gui.model.spline import place_knots
from ralg_gui.tables.table import Kind, Table
from solvers.inputs import Refusal
from solvers.wording import counted

MOST_LAGS = 400
HIGHEST_POWER = max(POWERS.values())


def ingredients(table: Table, spec: Spec) -> list[Factor]:
    """What terms can be made from: the columns, the factors derived so far, and the response for its lags."""
    columns = [Factor(each.name) for each in table.columns if each.kind is not Kind.LABEL]
    others = [each for each in columns if each.column != spec.response.column]
    return list(dict.fromkeys([*others, *spec.predictors, spec.response]))


def can_transform(table: Table, factor: Factor) -> bool:
    return factor == factor.source and table[factor.column].kind is Kind.NUMBER


def can_spline(table: Table, factor: Factor) -> bool:
    return factor.transform not in POWERS and table[factor.column].kind in (Kind.NUMBER, Kind.DATE)


def with_factors(spec: Spec, factors: Iterable[Factor]) -> Spec:
    return with_terms(spec, [*spec.terms, *(Term((factor,)) for factor in factors)])


def with_logs(spec: Spec, factors: Sequence[Factor], log: Transform = Transform.LOG) -> Spec:
    """A logarithm takes the place of its plain term, or of the other logarithm."""
    logs = {factor: replace(factor, transform=log) for factor in factors}

    def logged(term: Term) -> Term:
        first, *others = term.factors
        stays = others or first.knots or first.transform in POWERS or first.source not in logs
        return term if stays else Term((logs[first.source],))

    return with_factors(with_terms(spec, map(logged, spec.terms)), logs.values())


def with_powers(spec: Spec, factors: Sequence[Factor], highest: int) -> Spec:
    """Powers 2 to `highest` of each factor."""
    powers = [transform for transform, power in POWERS.items() if power <= highest]
    return with_factors(spec, (replace(each, transform=power) for each in factors for power in powers))


def spline_of(dataset: Dataset, factor: Factor, df: int) -> Factor:
    """With knots placed among the column's values in all rows but the excluded.

    As in R, a row that lacks another cell counts, so that models of other columns share the knots.
    """
    values = np.delete(dataset.table[factor.column].values, list(dataset.excluded))
    values = factor.transform.apply(values[values > factor.transform.floor])
    if (knots := place_knots(values, df)) is None:
        raise Refusal(
            f"A spline with {counted(df, 'degree')} of freedom needs {df + 1} different values, "
            f"but {factor.straight.name} has {len(np.unique(values))}."
        )
    return replace(factor, knots=knots)


def with_splines(spec: Spec, factors: Sequence[Factor], dataset: Dataset, df: int) -> Spec:
    """In every term, a spline takes the place of its factor, of its powers, and of an earlier spline."""
    splines = {factor.straight: spline_of(dataset, factor, df) for factor in factors}

    def curved(factor: Factor) -> Factor:
        return splines.get(factor.source if factor.transform in POWERS else factor.straight, factor)

    terms = (Term(tuple(dict.fromkeys(map(curved, term.factors)))) for term in spec.terms)
    return with_factors(with_terms(spec, terms), splines.values())


def with_lags(spec: Spec, factors: Sequence[Factor], count: int) -> Spec:
    """Lags 1 to `count` of each factor."""
    return with_factors(spec, (replace(each, lag=lag) for each in factors for lag in range(1, count + 1)))


def with_interaction(spec: Spec, factors: Sequence[Factor]) -> Spec:
    return with_terms(spec, [*spec.terms, Term(tuple(factors))])


def without_terms(spec: Spec, terms: Sequence[Term]) -> Spec:
    unwanted = set(terms)
    return replace(spec, terms=tuple(term for term in spec.terms if term not in unwanted))


def with_response_as(spec: Spec, transform: Transform) -> Spec:
    """The response's own lags follow it, so that an autoregression stays one."""

    def follow(factor: Factor) -> Factor:
        return replace(factor, transform=transform) if replace(factor, lag=0) == spec.response else factor

    terms = [Term(tuple(map(follow, term.factors))) for term in spec.terms]
    return with_terms(replace(spec, response=follow(spec.response)), terms)


def with_weights(spec: Spec, column: str | None) -> Spec:
    """The column stops being a predictor, which it usually is only because it holds numbers."""
    if column == spec.weights:
        return spec
    spec = without_terms(spec, [] if column is None else [Term.of(column)])
    return replace(spec, weights=column, weights_are_counts=False)


def with_group(spec: Spec, column: str | None) -> Spec:
    """As the user's own choice, even if it is the one that was found."""
    return replace(spec, group=column, group_is_found=False)


def with_base(spec: Spec, column: str, level: str) -> Spec:
    return replace(spec, bases=tuple({**dict(spec.bases), column: level}.items()))


def with_terms(spec: Spec, terms: Iterable[Term]) -> Spec:
    """Without repeats: a × b is b × a. A spline holds the straight line, so only the later of them stays."""
    distinct: dict[object, Term] = {}
    for term in terms:
        key = len(term.factors), frozenset(factor.straight for factor in term.factors)
        if key not in distinct or set(distinct[key].factors) != set(term.factors):
            distinct[key] = term
    return replace(spec, terms=tuple(distinct.values()))
