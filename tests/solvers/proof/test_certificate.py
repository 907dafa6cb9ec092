import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import solvers
from solvers.driver import Driver
from solvers.lp.automatic import optimal_node
from solvers.method import Node, Outcome, Stop
from solvers.proof.certificate import certify
from tests.designs import design, lattice
from tests.oracles import REFERENCE, highs_minimum, highs_ranges, reference_data

seeds = st.integers(0, 10**6)


def ended_at(point, **hints):
    return Outcome(np.asarray(point, float), Stop.SMALL_STEP, 1, 1, **hints)


def test_a_bare_point_gets_the_true_gap():
    X, y, _ = design("heavy tails", 80, 3)
    problem, least = solvers.Problem.of(X, y), highs_minimum(X, y)
    certificate = certify(problem, ended_at([0, 0, 0]))
    assert certificate.objective == pytest.approx(np.abs(y).sum())
    assert certificate.lower_bound == pytest.approx(least, rel=1e-12)
    assert (certificate.optimal, certificate.unique) == (False, None)
    assert certify(problem, ended_at(solvers.fit(X, y).point)).optimal


@pytest.mark.parametrize("error", [0, 1e-6, 1])
def test_many_coefficients_get_a_close_bound_too(error):
    X, y, _ = design("heavy tails", 300, 100)
    best = solvers.fit(X, y)
    certificate = certify(solvers.Problem.of(X, y), ended_at(best.point + error))
    assert certificate.optimal == (error == 0)
    assert 0.999 * best.objective < certificate.lower_bound <= best.objective


@given(seeds, st.booleans())
def test_no_hint_can_raise_the_bound_above_the_minimum(seed, true_sides):
    X, y, _ = design("heavy tails", 9, 3, seed)
    problem, rng = solvers.Problem.of(X, y), np.random.default_rng(seed)
    basis = np.sort(rng.choice(9, 3, replace=False))
    point = np.linalg.solve(problem.design(basis), y[basis])
    sides = np.sign(np.append(problem.residuals(point), point) if true_sides else rng.normal(size=12))
    sides[basis] = 0
    certificate = certify(problem, ended_at(point, node=Node(point, basis, sides.astype(np.int8), ())))
    least = highs_minimum(X, y)
    assert certificate.lower_bound <= least * (1 + 1e-13)
    assert not certificate.optimal or certificate.objective <= least * (1 + 1e-9)


@pytest.mark.parametrize("p", [1, 2])
def test_a_needed_column_that_is_marked_as_dropped_is_not_believed(p):
    X, y, _ = design("heavy tails", 60, 3)
    whole, part = (solvers.Problem.of(each, y, solvers.Criterion(p=p)) for each in (X, X * [1, 0]))
    outcome = solvers.Auto().resolved(part).solve(part, None, Driver())
    assert outcome.dropped == (1,)
    certificate, best = certify(whole, outcome), solvers.solve(whole)
    assert not certificate.optimal
    assert certificate.lower_bound == pytest.approx(best.objective, rel=1e-9)


@pytest.mark.parametrize(
    "forged",
    [
        lambda node: node._replace(point=node.point + np.eye(3)[0]),
        lambda node: node._replace(sides=np.ones_like(node.sides)),
        lambda node: node._replace(sides=np.where(node.sides == 0, 1, node.sides).astype(np.int8)),
        lambda node: node._replace(basis=node.basis[[0, 0, 1]]),
        lambda node: node._replace(basis=np.r_[node.basis[:2], 62]),
        lambda node: node._replace(basis=np.r_[-1, node.basis[1:]]),
        lambda node: node._replace(basis=node.basis[:2], dropped=(7,)),
    ],
)
def test_no_part_of_a_node_is_believed(forged):
    X, y, _ = design("heavy tails", 60, 3)
    problem, least = solvers.Problem.of(X, y), highs_minimum(X, y)
    node = forged(optimal_node(problem, np.zeros(3), Driver()))
    certificate = certify(problem, ended_at(node.point, node=node))
    assert certificate.objective == pytest.approx(problem.objective(node.point))
    assert certificate.lower_bound <= least * (1 + 1e-13)
    assert not certificate.optimal or certificate.objective <= least * (1 + 1e-9)


@pytest.mark.parametrize("p", [1, 2])
def test_an_offset_does_not_excuse_a_wrong_fit(p):
    X, y, _ = design("heavy tails", 200, 3)
    problem = solvers.Problem.of(X, y + 1.7e12, solvers.Criterion(p=p))
    best = solvers.solve(problem)
    assert best.optimal and not certify(problem, ended_at(best.point + 0.03)).optimal


@pytest.mark.parametrize("size", [1e9, 1e15])
def test_huge_outliers_do_not_excuse_a_wrong_fit(size):
    X, y, _ = design("heavy tails", 100, 3)
    y[:20] += size
    problem, best = solvers.Problem.of(X, y), solvers.fit(X, y)
    wrong = certify(problem, ended_at(best.point + 0.02))
    assert wrong.objective - best.objective < 1e-9 * best.objective
    assert best.optimal
    assert not wrong.optimal


@pytest.mark.parametrize("p", [1, 2])
def test_huge_coefficients_do_not_pass_for_rounding(p):
    X, y, _ = design("heavy tails", 50, 2)
    problem = solvers.Problem.of(np.hstack([X, X]), y, solvers.Criterion(p=p))
    assert not certify(problem, ended_at([0, 1e17, -1e17])).optimal


@given(seeds)
def test_a_point_between_two_optimal_nodes_is_optimal(seed):
    y = np.sort(np.random.default_rng(seed).normal(size=10))
    certificate = certify(solvers.Problem.of(np.empty((10, 0)), y), ended_at([y[4:6].mean()]))
    assert (certificate.optimal, certificate.unique) == (True, False)


def test_a_concave_loss_is_proved_only_at_zero():
    line = np.arange(6.0)
    bent = solvers.Problem.of(line, line**2, solvers.Criterion(rho="arctan", rho_scale=1))
    assert certify(bent, ended_at([0, 1]))[1:3] == (None, False)
    assert certify(bent, ended_at([0, 1], exhaustive=True))[1:3] == (None, False)
    assert certify(solvers.Problem.of(line, line, bent.criterion), ended_at([0, 1])).optimal


@given(seeds)
def test_uniqueness_and_ranges_agree_with_highs(seed):
    X, y, options = lattice(seed)
    fit = solvers.fit(X, y, **options)
    kept = np.delete(np.arange(len(fit.point)), np.array(fit.dropped, int) + fit.has_intercept)
    if len(kept):
        expected = highs_ranges(np.delete(X, fit.dropped, axis=1), y, **options)
        problem = solvers.Problem.of(
            X, y, fit.criterion, weights=options["weights"], intercept=fit.has_intercept
        )
        assert solvers.coefficient_ranges(problem, fit)[kept] == pytest.approx(expected, abs=1e-6)
        assert fit.unique == (np.ptp(expected, axis=1).max() < 1e-6)


@pytest.mark.parametrize("name", ["grunfeld", "randhie"])
def test_ranges_of_the_reference_fits(name):
    X, y, _ = reference_data(name)
    known = next(each for each in REFERENCE[name]["fits"] if not each["unique"])
    fit = solvers.fit(X, y, tau=known["tau"])
    ranges = solvers.coefficient_ranges(solvers.Problem.of(X, y, fit.criterion), fit)
    assert ranges == pytest.approx(np.array(known["coef_range_over_optimal_set"]), rel=1e-5, abs=1e-5)


def test_ranges_need_a_proved_linear_fit():
    X, y, _ = design("heavy tails", 20, 2)
    fit = solvers.fit(X, y, p=2)
    with pytest.raises(ValueError, match="LAD or quantile fit"):
        solvers.coefficient_ranges(solvers.Problem.of(X, y, fit.criterion), fit)
