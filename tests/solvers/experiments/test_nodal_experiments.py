import math
from itertools import combinations

import numpy as np
import pytest

from solvers import fit
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.experiments import EXPERIMENTS
from solvers.experiments.bundle import BundleStarts
from solvers.experiments.comparison import Comparison
from solvers.experiments.experiment import STOPPED_NOTE
from solvers.experiments.optimal_area import PUBLISHED_PERCENT, OptimalArea
from solvers.experiments.trials import fit_power_law
from solvers.glad.search import area_size
from tests.every_node import sum_of_rho

SMALL = [
    Comparison(most_rows=100, most_coefficients=4, samples=4),
    BundleStarts(samples=5),
    OptimalArea(most_rows=100, most_coefficients=2, samples=4),
]


def table(findings, title):
    chosen = next(each for each in findings.tables if each.title.startswith(title))
    return [dict(zip(chosen.header, row, strict=True)) for row in chosen.rows]


def test_a_power_law_is_recovered_as_far_as_the_grid_determines_it():
    law = {(n, m): 0.3 * m**2.5 * n**1.2 for n in (50, 100, 400) for m in (2, 5)}
    assert fit_power_law(law) == pytest.approx((0.3, 2.5, 1.2))
    one_m = {size: value for size, value in law.items() if size[1] == 2}
    assert fit_power_law(one_m) == pytest.approx((0.3 * 2**2.5, None, 1.2))


@pytest.mark.parametrize("experiment", SMALL, ids=lambda each: type(each).__name__)
def test_findings_are_plain_values_that_any_window_can_show(experiment):
    driver = Driver()
    findings = experiment.run(driver)
    assert type(experiment) in EXPERIMENTS
    assert driver.partial is findings
    assert findings.tables and findings.charts and STOPPED_NOTE not in findings.notes
    for each in findings.tables:
        assert {len(row) for row in each.rows} == {len(each.header)}
        assert {type(cell) for row in each.rows for cell in row} <= {str, int, float, type(None)}
    assert all(len(series.x) == len(series.y) > 0 for chart in findings.charts for series in chart.marks)


@pytest.mark.parametrize("experiment", SMALL, ids=lambda each: type(each).__name__)
def test_stop_keeps_the_findings_so_far(experiment):
    class Impatient(Driver):
        @property
        def stopped(self):
            return self.partial is not None

    driver = Impatient()
    findings = experiment.run(driver)
    assert findings.notes[0] == STOPPED_NOTE
    assert findings.tables == driver.partial.tables
    assert experiment.run(driver).tables == ()


def test_only_projection_without_release_disagrees():
    rows = table(SMALL[0].run(), "Disagreements")
    assert [row["Method"] for row in rows if row["Disagreements"]] == ["Gradient projection, no release"]
    assert {row["Samples"] for row in rows} == {24}


def test_the_published_loss_follows_from_the_published_laws():
    modified = table(SMALL[0].run(), "Loss to least squares at n = 100, m = 4")[2]
    assert modified["Published"] == pytest.approx(
        math.log10(0.00013 * 4**2.9 * 100**1.3 / (0.002 * 4**0.8 * 100))
    )


def test_the_laws_of_the_area_give_the_published_percentages():
    for confidence, by_rows in PUBLISHED_PERCENT.items():
        for n, percents in by_rows.items():
            ours = [100 * area_size(confidence, n, m) / n for m in (2, 3, 4, 5)]
            assert ours == pytest.approx(percents, abs=0.6 + 100 / n)


def test_the_measured_area_is_the_one_that_brute_force_needs():
    experiment = OptimalArea(most_rows=50, most_coefficients=2, samples=20, prove=True)
    bases, needs = np.array(list(combinations(range(50), 2))), []
    for trial in range(20):
        problem = experiment.problem(50, 2, trial, Criterion(rho="arctan", rho_scale=1))
        nodes = np.linalg.solve(problem.design()[bases], problem.y[bases, None])[..., 0]
        distances = abs(problem.residuals(fit(problem.X, problem.y).point))
        needs.append(np.sum(distances <= distances[bases[sum_of_rho(problem, nodes).argmin()]].max()))
    findings = experiment.run()
    (at_95,), (at_99,) = (
        table(findings, f"The area that holds the minimum in {level}") for level in (95, 99)
    )
    assert (at_95["Rows"], at_99["Rows"]) == tuple(sorted(needs)[-2:])
    assert at_95["% of minima in them"] == 5 * sum(need <= 14 for need in needs)
    assert (at_95["Published rows"], at_99["Published %"]) == (15, 84)
