import threading

import numpy as np
import pytest

import solvers
from solvers import Criterion, Problem, RAlgorithm, Subgradient
from solvers.driver import Driver
from solvers.experiments.r_algorithm_data import PUBLISHED, sample
from solvers.method import Stop
from solvers.trace import Recorder, StepKind
from tests.designs import design
from tests.hard_cases import CASES, hard_case
from tests.oracles import highs_minimum, reference_data


@pytest.mark.parametrize(("test", "index"), [(1, 0), (1, 1), (1, 2), (2, 1)])
def test_the_published_counts(test, index):
    data, row = sample(test), PUBLISHED[test][index]
    fit = solvers.fit(
        data.X, data.y, RAlgorithm.published(), row.p, lam=row.lam, q=row.q, intercept=False, x0=data.x0
    )
    assert (fit.iterations, fit.evaluations, fit.stop.exit_code) == (row.itn, row.nfg, 3)
    assert fit.objective == pytest.approx(row.f, rel=1e-5)
    assert not fit.optimal


@pytest.mark.parametrize("name", CASES)
def test_defaults_end_proved(name):
    for p, q, lam in (1, 1, 0), (1, 1, 1), (1, 1.1, 1), (1.01, 1, 0), (2, 1, 1), (2, 2, 0):
        assert solvers.fit(**hard_case(name), method="r-algorithm", p=p, q=q, lam=lam).optimal, (p, q, lam)


@pytest.mark.parametrize("scaling", [True, False])
def test_it_converges_without_the_finish(scaling):
    case = hard_case("zero weights")
    method = RAlgorithm(scaling=scaling, finish=False, epsx=1e-11)
    fit = solvers.fit(**case, method=method, tau=0.3, lam=4)
    assert fit.objective == pytest.approx(highs_minimum(**case, tau=0.3, lam=4), rel=1e-9)


def test_scaling_makes_the_run_blind_to_units():
    X, y, _ = reference_data("engel")
    usual = solvers.fit(X, y, RAlgorithm(finish=False))
    odd = solvers.fit(X * 1e9 + 1e12, y * 1e-10, RAlgorithm(finish=False))
    assert (odd.iterations, odd.evaluations) == (usual.iterations, usual.evaluations)
    assert odd.coef * 1e19 == pytest.approx(0.560181, abs=1e-5)


def test_only_scaling_drops_columns_and_breakdown_is_no_nan():
    case = hard_case("redundant columns")
    assert len(solvers.fit(**case, method="r-algorithm").dropped) == 2
    fit = solvers.fit(**case, method=RAlgorithm.published(epsx=0, maxitn=100_000))
    assert fit.dropped == ()
    assert fit.stop in (Stop.BREAKDOWN, Stop.LONG_DESCENT)
    assert np.isfinite(fit.point).all()


@pytest.mark.parametrize("lam", [0, 30])
@pytest.mark.parametrize("method", [RAlgorithm(alpha=3, maxitn=25), RAlgorithm.published(alpha=3, maxitn=25)])
def test_the_trace_is_the_recurrence_in_the_users_coordinates(method, lam):
    X, y, _ = reference_data("stackloss")
    problem = Problem.of(X, y, Criterion(p=1.5, lam=lam, q=1.5))
    trace = solvers.solve(problem, method, driver=Driver(Recorder())).trace
    x, g, B, d, eta = (trace[name] for name in ("point", "subgradient", "B", "direction", "dilation"))
    for k in range(1, 25):
        r = problem.residuals(x[k])
        penalty = lam * np.sign(x[k]) * np.abs(x[k]) ** 0.5 * [0, 1, 1, 1]
        np.testing.assert_allclose(
            g[k], 1.5 * (penalty - np.sign(r) * np.abs(r) ** 0.5 @ problem.design()), 1e-6
        )
        assert trace.f[k] == pytest.approx(problem.objective(x[k]))
        dilated, change = B[k - 1].T @ g[k - 1], B[k - 1].T @ (g[k] - g[k - 1])
        np.testing.assert_allclose(d[k], B[k - 1] @ dilated / np.linalg.norm(dilated), 1e-6)
        np.testing.assert_allclose(eta[k], change / np.linalg.norm(change), atol=1e-9)
        np.testing.assert_allclose(B[k], B[k - 1] - 2 / 3 * np.outer(B[k - 1] @ eta[k], eta[k]), atol=1e-10)
        steps = trace["steps"][k]
        assert steps == trace.evaluations[k] - trace.evaluations[k - 1]
        assert np.isfinite(trace["trials"][k]).sum() == min(steps, 8)
        if steps <= 8:
            np.testing.assert_allclose(x[k], x[k - 1] - trace["trials"][k, steps - 1] * d[k], atol=1e-9)


def test_the_finish_is_a_marked_step_and_no_iteration():
    X, y, _ = reference_data("engel")
    fit = solvers.fit(X, y, RAlgorithm(intp=5), trace=True)
    assert fit.trace.kind.tolist() == [
        StepKind.START,
        *[StepKind.ITERATION] * fit.iterations,
        StepKind.FINISH,
    ]
    assert fit.trace.point[-1].tolist() == fit.point.tolist()
    assert fit.point == pytest.approx([81.4822, 0.560181], rel=1e-6)
    assert [line.itn for line in fit.trace.protocol] == list(range(0, fit.iterations + 1, 5))


@pytest.mark.parametrize(
    "method", [RAlgorithm(maxitn=40), RAlgorithm(step_rule="exact", maxitn=3), Subgradient(maxitn=40)]
)
@pytest.mark.parametrize("n", [50, 60_000])  # an evaluation of the longer data takes several slices
def test_chunks_do_not_change_the_trace(method, n):
    problem = Problem.of(*design("heavy tails", n, 6)[:2])
    first, *others = (
        solvers.solve(problem, method, driver=Driver(Recorder(), chunk=k)).trace for k in (1, 7, 60)
    )
    for other in others:
        for name in first.columns.keys() - {"seconds"}:
            np.testing.assert_array_equal(other[name], first[name])


def test_stop_keeps_the_record_and_skips_the_finish():
    problem, driver, fits = Problem.of(*design("heavy tails", 80, 3)[:2]), Driver(Recorder()), []
    for _ in range(6):
        driver.step()
    worker = threading.Thread(target=lambda: fits.append(solvers.solve(problem, RAlgorithm(), driver=driver)))
    worker.start()
    while worker.is_alive() and len(driver.recorder.trace) < 6:
        worker.join(0.005)
    driver.stop()
    worker.join()
    (fit,) = fits
    assert (fit.stop, fit.iterations, len(fit.trace)) == (Stop.USER, 5, 6)
    assert fit.objective == pytest.approx(fit.trace.record[-1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"rho": "log"}, "convex"),
        ({"X": np.ones((2, 200_000))}, "up to 10,000"),
        ({"x0": [0, 1e200]}, "too far"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        solvers.fit(**{"X": [1, 2], "y": [1, 3]} | arguments, method="r-algorithm")
