"""Edits of a model's terms. Each takes a spec and returns another."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ralg_gui.model.spec import Factor, Spec, Term, Transform
from ralg_gui.tables.table import Kind, Table

MOST_LAGS = 400


def ingredients(table: Table, spec: Spec) -> list[Factor]:
    """What terms can be made from: the columns, the factors derived so far, and the response for its lags."""
    columns = [Factor(each.name) for each in table.columns if each.kind is not Kind.LABEL]
    others = [each for each in columns if each.column != spec.response.column]
    return list(dict.fromkeys([*others, *spec.predictors, spec.response]))


def can_transform(table: Table, factor: Factor) -> bool:
    return factor.transform is Transform.NONE and table[factor.column].kind is Kind.NUMBER


def with_factors(spec: Spec, factors: Iterable[Factor]) -> Spec:
    return _with_terms(spec, [*spec.terms, *(Term((factor,)) for factor in factors)])


def with_logs(spec: Spec, factors: Sequence[Factor]) -> Spec:
    """A logarithm takes the place of its plain term."""
    logs = {Term((factor,)): replace(factor, transform=Transform.LOG) for factor in factors}
    swapped = [Term((logs[term],)) if term in logs else term for term in spec.terms]
    return with_factors(_with_terms(spec, swapped), logs.values())


def with_squares(spec: Spec, factors: Sequence[Factor]) -> Spec:
    return with_factors(spec, (replace(factor, transform=Transform.SQUARE) for factor in factors))


def with_lags(spec: Spec, factors: Sequence[Factor], count: int) -> Spec:
    """Lags 1 to `count` of each factor."""
    return with_factors(spec, (replace(each, lag=lag) for each in factors for lag in range(1, count + 1)))


def with_interaction(spec: Spec, factors: Sequence[Factor]) -> Spec:
    return _with_terms(spec, [*spec.terms, Term(tuple(factors))])


def without_terms(spec: Spec, terms: Sequence[Term]) -> Spec:
    unwanted = set(terms)
    return replace(spec, terms=tuple(term for term in spec.terms if term not in unwanted))


def with_log_response(spec: Spec, logged: bool) -> Spec:
    """The response's own lags follow it, so that an autoregression stays one."""
    transform = Transform.LOG if logged else Transform.NONE

    def follow(factor: Factor) -> Factor:
        return replace(factor, transform=transform) if replace(factor, lag=0) == spec.response else factor

    terms = [Term(tuple(map(follow, term.factors))) for term in spec.terms]
    return _with_terms(replace(spec, response=follow(spec.response)), terms)


def with_weights(spec: Spec, column: str | None) -> Spec:
    """The column stops being a predictor, which it usually is only because it holds numbers."""
    return replace(without_terms(spec, [] if column is None else [Term.of(column)]), weights=column)


def with_base(spec: Spec, column: str, level: str) -> Spec:
    return replace(spec, bases=tuple({**dict(spec.bases), column: level}.items()))


def _with_terms(spec: Spec, terms: Iterable[Term]) -> Spec:
    """Without repeats: a × b is b × a."""
    distinct: dict[frozenset[Factor], Term] = {}
    for term in terms:
        distinct.setdefault(frozenset(term.factors), term)
    return replace(spec, terms=tuple(distinct.values()))
