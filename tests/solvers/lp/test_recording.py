import numpy as np
import pytest

import solvers
from solvers.trace import StepKind
from tests.designs import design


@pytest.mark.parametrize("method", ["nodal", "nodal-gradient", "nodal-coordinate"])
@pytest.mark.parametrize("lam", [0, 40])
def test_each_move_swaps_one_row_of_the_basis(method, lam):
    X, y, _ = design("heavy tails", 200, 4)
    x0 = [9.0, -7.0, 0.0, 5.0]
    fit = solvers.fit(X, y, method, lam=lam, x0=x0, trace=True)
    trace, problem = fit.trace, solvers.Problem.of(X, y, fit.criterion)
    assert list(trace.kind) == [StepKind.START] + [StepKind.ITERATION] * fit.iterations
    assert list(trace.point[0]) == x0
    assert trace.point[-1] == pytest.approx(fit.point)
    assert trace.f == pytest.approx([problem.objective(point) for point in trace.point])
    assert (np.diff(trace.f) < 1e-9).all()
    assert (trace["sample"] == 200).all()
    for step in range(1, len(trace)):
        before, after = (set(basis) - {-1} for basis in trace["basis"][step - 1 : step + 1])
        assert after == before - {trace["leaving"][step]} | {trace["entering"][step]}
        residuals = np.append(problem.residuals(trace.point[step]), trace.point[step])
        assert residuals[list(after)] == pytest.approx(0, abs=1e-12)


def test_dynamic_addition_grows_its_sample_by_the_share():
    X, y, _ = design("heavy tails", 250, 3)
    sample = solvers.fit(X, y, solvers.Nodal("dynamic-addition", 0.2), trace=True).trace["sample"][1:]
    assert sorted(sample) == list(sample)
    assert set(sample) == {50, 100, 150, 200, 250}


@pytest.mark.parametrize(
    ("kind", "n", "m"), [("ties", 60_000, 4), ("heavy tails", 30_000, 10), ("heavy tails", 200_000, 2)]
)
def test_a_long_run_records_ten_points_with_the_objective_of_all_rows_and_is_not_changed_by_it(kind, n, m):
    X, y, _ = design(kind, n, m)
    plain, traced = solvers.fit(X, y), solvers.fit(X, y, trace=True)
    trace = traced.trace
    assert np.array_equal(plain.point, traced.point) and plain.iterations == traced.iterations
    assert 10 <= len(trace) <= 40 and trace.iteration[-1] == traced.iterations
    assert 0 < np.diff(trace.iteration).min() <= np.diff(trace.iteration).max() <= 1 + traced.iterations / 5
    assert trace.f == pytest.approx([np.abs(y - point[0] - X @ point[1:]).sum() for point in trace.point])
    assert trace.f[-1] == pytest.approx(plain.objective, rel=1e-12)
