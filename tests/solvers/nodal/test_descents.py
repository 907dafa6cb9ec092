import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import solvers
from solvers import Nodal, NodalCoordinate, NodalGradient
from tests.designs import design, lattice
from tests.oracles import REFERENCE, highs_minimum, reference_data

DESCENTS = [
    Nodal(),
    Nodal("first-approximation"),
    Nodal("dynamic-addition", 0.3),
    NodalGradient(),
    NodalCoordinate(),
]
every_descent = pytest.mark.parametrize("method", DESCENTS, ids=repr)
seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("name", REFERENCE)
@every_descent
def test_reaches_the_objectives_of_r(name, method):
    X, y, weights = reference_data(name)
    if len(y) > 1000 and isinstance(method, NodalCoordinate):
        X, y = X[:300], y[:300]
        assert solvers.fit(X, y, method).objective == pytest.approx(highs_minimum(X, y), rel=1e-9)
        return
    for known in REFERENCE[name]["fits"]:
        fit = solvers.fit(X, y, method, tau=known["tau"], weights=weights)
        assert fit.objective == pytest.approx(2 * known["check_loss"], rel=1e-9)
        assert (fit.optimal, fit.unique) == (True, known["unique"])


@every_descent
@given(seeds)
def test_agrees_with_highs_on_tied_data(method, seed):
    X, y, options = lattice(seed)
    least = highs_minimum(X, y, **options)
    x0 = np.random.default_rng(seed).normal(size=X.shape[1] + options["intercept"]) if seed % 3 else None
    fit = solvers.fit(X, y, method, x0=x0, **options)
    assert fit.optimal
    assert fit.objective == pytest.approx(least, rel=1e-9, abs=1e-11)
    assert fit.lower_bound <= least + 1e-12


@given(seeds, st.sampled_from([1e-12, 1.0, 1e12]))
def test_is_equivariant(seed, unit):
    X, y, _ = design("heavy tails", 60, 4, seed)
    rng = np.random.default_rng(seed)
    mix, shift = rng.normal(size=(3, 3)) * [1e-12, 1, 1e12], rng.normal(size=3)
    plain = solvers.fit(X, y, tau=0.31)
    changed = solvers.fit(X @ mix, -unit * (y + X @ shift), tau=0.69)
    assert changed.optimal
    assert changed.basis == plain.basis
    assert -mix @ changed.coef / unit - shift == pytest.approx(plain.coef, abs=1e-7)


def test_the_wage_example_passes_through_rows_2_and_9():
    x = [8.7, 6.3, 7.89, 10.24, 10.25, 7.5, 8.75, 6.2, 9.86, 8.5]
    y = [17.8, 11.6, 15.8, 13.5, 20.5, 15.9, 14.9, 10.3, 18.6, 14.2]
    fit = solvers.fit(x, y)
    assert fit.basis == (1, 8)
    assert fit.point == pytest.approx([-701 / 890, 175 / 89], rel=1e-13)


@every_descent
@pytest.mark.parametrize(("n", "m"), [(200, 12), (15, 40)])
def test_the_lasso_gives_exact_zeros(method, n, m):
    X, y, _ = design("skewed, correlated", n, m)
    fit = solvers.fit(X, y, method, lam=n / 8)
    assert fit.optimal
    assert fit.objective == pytest.approx(highs_minimum(X, y, lam=n / 8), rel=1e-9)
    assert (
        np.count_nonzero(fit.coef) == np.count_nonzero(np.abs(fit.coef) > 1e-6) == len(fit.basis) - 1 < m - 1
    )


def test_standardising_frees_the_penalty_of_units():
    X, y, _ = design("heavy tails", 100, 5)
    units = np.array([1e-9, 1, 1e9, 7])
    fit = solvers.fit(X * units, y, lam=20, standardize=True)
    assert fit.optimal
    assert fit.objective == pytest.approx(highs_minimum(X / X.std(axis=0), y, lam=20), rel=1e-9)


def test_the_gradient_and_coordinate_descents_take_the_best_move_of_all_lines():
    X, y, _ = design("heavy tails", 25, 3)
    Z = np.column_stack([np.ones(25), X])
    for method in NodalGradient(), NodalCoordinate():
        trace = solvers.fit(X, y, method, x0=[30, -20, 9], trace=True).trace
        assert len(trace) > 5
        for basis, reached in zip(trace["basis"][3:-1], trace.f[4:], strict=True):
            swaps = [[*np.delete(basis, k), row] for k in range(3) for row in set(range(25)) - set(basis)]
            best = min(np.abs(y - Z @ np.linalg.solve(Z[rows], y[rows])).sum() for rows in swaps)
            assert reached == pytest.approx(best)


def test_refuses_what_it_cannot_fit():
    with pytest.raises(ValueError, match="Choose the automatic method"):
        solvers.fit([1, 2, 3], [1, 2, 4], "nodal", p=1.5)
    Nodal().check_size(20_000_000, 50)
    with pytest.raises(ValueError, match="up to 200,000,000 rows and 5,000 coefficients"):
        solvers.fit(np.ones((1, 6000)), [1.0], "nodal")
