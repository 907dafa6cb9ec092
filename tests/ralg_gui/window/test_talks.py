import numpy as np
import pytest

import solvers
from ralg_gui.features.experiments.screen import ExperimentScreen
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.form import SettingsForm
from solvers.experiments import EXPERIMENTS
from solvers.experiments.experiment import STOPPED_NOTE
from solvers.methods import METHODS
from tests.oracles import highs_minimum
from tests.user import mark


def generate(user, **typed):
    user.command("Generate data")
    dialog = user.window.findChild(Dialog)
    for name, text in typed.items():
        user.type(dialog.findChild(SettingsForm).fields[name], text, enter=False)
    user.click(dialog.confirm)


@pytest.mark.parametrize("name", sorted(METHODS.keys() - {"least-squares", "glad", "subgradient"}))
def test_every_method_steps_runs_and_replays(user, name):
    user.command("Stack loss")
    user.choose(user.sidebar.solver.method, METHODS[name].title)
    user.command("Step")
    user.wait_until(lambda: "Paused. Iteration" in user.banner)
    user.command("Run")
    assert user.run.result.optimal and user.run.result.objective == pytest.approx(42.08115942)
    for page in ("Inside", "Solve"):
        user.page(page)
        for row in range(min(user.state.timeline.last, 6)):
            user.state.timeline.seek(row)
            user.settle()
    assert "Q" in user.window.solve.timeline.story.text()


def test_generated_data_show_the_truth_beside_the_estimates(user):
    generate(user, rows="400", predictors="2")
    user.command("Run")
    grid = user.window.result.table.grid
    assert grid.header[2] == "True value"
    assert list(grid.columns[1]) == pytest.approx(grid.columns[2], abs=0.3)


def test_minimise_a_function(user):
    user.command("Minimise a function")
    user.command("Run")
    assert user.run.result.objective == pytest.approx(-0.841408, abs=1e-6)
    assert (
        "above the known minimum" in user.banner and "slice" in user.window.solve.surface.canvas.picture.title
    )
    fields = user.sidebar.function.form.fields
    user.choose(fields["name"], "Smooth ravine")
    user.type(fields["dimension"], "3")
    user.command("Run")
    assert user.run.result.point == pytest.approx(np.ones(3), abs=1e-4)


def test_area_too_large_is_said_before_the_run(user):
    generate(user, rows="10,000", predictors="6")
    user.choose(user.sidebar.model.kind, "Generalised")
    user.choose(user.sidebar.solver.method, METHODS["glad"].title)
    user.click(user.sidebar.solver.more)
    search = user.sidebar.solver.form.fields["search"]
    user.choose(search, next(search.itemText(k) for k in range(search.count()) if "99" in search.itemText(k)))
    assert "nodes" in user.sidebar.solver.notice.text()


def test_series_example_tells_the_three_estimators_apart(user):
    user.command("Series with outliers")
    user.command("Run")
    squares, lad = user.run.least_squares.intercept, user.run.fit.intercept
    user.choose(user.sidebar.model.kind, "Generalised")
    user.command("Run")
    assert squares > lad + 1 and abs(user.run.fit.intercept - 1) < abs(lad - 1) - 0.1


def test_nile_forecast_follows_the_lags(user):
    user.command("Nile")
    page = user.page("Series")
    user.choose(page.lags, "2")
    volume = user.session.regression.dataset.table["volume"].values
    a0, a1, a2 = solvers.fit(np.column_stack([volume[1:-1], volume[:-2]]), volume[2:]).point
    assert page.table.grid.columns[1][:2] == ["1971", "1972"]
    assert page.table.grid.columns[2][0] == pytest.approx(a0 + a1 * volume[-1] + a2 * volume[-2])
    assert len(mark(page.canvas, "forecast").x) == 10


def test_windows_over_long_data(user):
    generate(user, rows="6,000")
    page = user.page("Windows")
    user.type(page.form.fields["step"], "1000")
    grid, problem = page.table.grid, user.session.design.problem
    assert (list(grid.columns[0][:2]), list(grid.columns[1][:2])) == ([1, 1001], [500, 1500])
    assert grid.columns[4][1] == pytest.approx(highs_minimum(problem.X[1000:1500], problem.y[1000:1500]))
    assert page.banner.text.startswith("6 windows of 500 rows. Mean coefficients")
    assert mark(page.plots[1], "mean").y == pytest.approx(grid.columns[3].mean())
    user.type(page.form.fields["count"], "50")
    assert "hold only 6" in page.banner.text


@pytest.mark.parametrize("kind", EXPERIMENTS, ids=lambda kind: kind.__name__)
def test_experiment_starts_with_one_click_and_stops_with_what_it_has(user, kind):
    user.command(kind.title, settle=False)
    screen = user.window.findChild(ExperimentScreen)
    user.wait_until(lambda: len(screen.table.grid))
    user.command("Stop")
    assert screen.isVisible() and STOPPED_NOTE in screen.table.grid.notes
    user.click(screen.back)
    assert user.window.welcome.isVisible()
