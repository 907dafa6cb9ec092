import numpy as np
import pytest
from PySide6.QtCore import Qt

from ralg_gui.model.examples import examples
from ralg_gui.state.tasks import TASKS
from solvers.method import Stop
from solvers.methods import METHODS
from tests.analyst import generate_by_dialog
from tests.oracles import DATA
from tests.user import mark

ENGEL = DATA / "reference" / "engel.csv"


def choose_method(user, name):
    user.choose(user.sidebar.solver.method, METHODS[name].title)


def begin_endless_run(user):
    user.command("Engel")
    choose_method(user, "subgradient")
    user.click(user.sidebar.solver.more)
    user.type(user.sidebar.solver.form.fields["maxitn"], "100,000,000")
    user.type(user.sidebar.solver.form.fields["epsx"], "0")
    user.command("Run", settle=False)
    user.wait_until(lambda: user.state.timeline.last > 10)


@pytest.mark.parametrize("method", ["auto", "nodal", "r-algorithm"])
def test_open_then_run_fits_engel(user, method):
    user.open(ENGEL)
    choose_method(user, method)
    user.qtbot.keyClick(user.window, Qt.Key.Key_F5)
    user.settle()
    assert user.banner.startswith("Optimal. foodexp = 81.4822 + 0.560181 · income")
    grid = user.page("Results").table.grid
    assert list(grid.columns[0]) == ["Intercept", "income"]
    assert grid.columns[2] == pytest.approx([27.1, 0.0348], rel=0.1)  # R's boot.rq
    assert user.run.result.method.title in user.page("Log").toPlainText()


@pytest.mark.parametrize("example", examples().values(), ids=examples())
def test_every_example_runs_to_a_proved_fit(user, example):
    user.command(example.title)
    user.command("Run")
    assert user.run.result.optimal
    assert mark(user.solve.surface.canvas, "optimum")


@pytest.mark.parametrize(
    ("kind", "penalty", "formula"),
    [
        ("Quantile", "None", "min Σ cᵢ |yᵢ − a·xᵢ|"),
        ("Least squares", "Lasso", "min Σ |yᵢ − a·xᵢ|² + 1 Σ |sⱼaⱼ|"),
        ("Least squares", "Ridge", "min Σ |yᵢ − a·xᵢ|² + 1 Σ |sⱼaⱼ|²"),
        ("General power p", "General power q", "min Σ |yᵢ − a·xᵢ|¹˙⁵ + 1 Σ |sⱼaⱼ|¹˙⁵"),
        ("Generalised LAD", None, "min Σ ρ(|yᵢ − a·xᵢ| / s)"),
    ],
)
def test_each_model_shows_its_formula_and_is_proved(user, kind, penalty, formula):
    user.command("Wages")
    user.choose(user.sidebar.model.kind, kind)
    if penalty:
        user.choose(user.sidebar.model.penalty, penalty)
    assert user.sidebar.model.formula.text() == formula
    user.command("Run")
    assert user.run.result.optimal


def test_choosing_predictors_makes_the_run_an_earlier_model_until_undone(user):
    user.command("Stack loss")
    user.command("Run")
    user.tick(user.sidebar.data.predictors, "ACIDCONC")
    assert user.banner.startswith("An earlier model: Nodal descent. Optimal.")
    assert len(user.page("Results").table.grid) == 4 and user.page("Results").table.isEnabled()
    user.click(user.verdict.back)
    assert user.banner.startswith("Optimal") and len(user.sidebar.data.predictors.ticked) == 3
    user.command("Undo")
    assert user.state.timeline.playback.tracks == ()
    user.command("Undo")
    assert user.banner.startswith("Optimal")
    user.click(user.sidebar.data.intercept)
    user.choose(user.sidebar.data.response, "AIRFLOW")
    user.command("Run")
    assert user.run.names == ["STACKLOSS", "WATERTEMP", "ACIDCONC"]
    user.command("Undo")
    user.command("Undo")
    assert user.banner.startswith("Optimal. STACKLOSS")


def test_value_out_of_range_is_explained_and_never_run(user):
    user.command("Engel")
    user.choose(user.sidebar.model.kind, "Quantile")
    tau = user.sidebar.model.form.fields["tau"]
    user.type(tau, "1.5", enter=False)
    user.command("Run")
    assert "strictly between 0 and 1" in user.banner and user.run is None
    user.type(tau, "0,1", enter=False)
    user.command("Run")
    assert user.run.result.point == pytest.approx([110.141574, 0.40176576])


def test_method_that_cannot_take_the_model_says_so(user):
    user.command("Engel")
    choose_method(user, "nodal")
    user.choose(user.sidebar.model.kind, "Least squares")
    reason = user.sidebar.solver.notice.text()
    user.command("Run")
    assert reason and user.banner == f"Cannot run. {reason}"


def test_early_stop_gives_the_gap_and_advice(user):
    user.command("Engel")
    choose_method(user, "r-algorithm")
    user.click(user.sidebar.solver.published)
    user.click(user.sidebar.solver.more)
    user.type(user.sidebar.solver.form.fields["maxitn"], "3")
    user.command("Run")
    assert user.banner.startswith("Stopped within") and "Raise the limit" in user.banner


def test_one_iteration_pauses_after_it_and_run_goes_on(user):
    user.command("Engel")
    choose_method(user, "r-algorithm")
    for steps in range(3):
        user.command("One iteration")
        user.wait_until(lambda steps=steps: f"Paused. Iteration {steps};" in user.banner)
    assert len(user.state.runner.live.recorder.trace) == 3
    user.command("Run")
    assert user.run.result.optimal


def test_pause_then_stop_keeps_the_best_point(user):
    begin_endless_run(user)
    user.command("Pause")
    assert user.banner.startswith("Paused")
    user.command("Stop")
    result = user.run.result
    assert result.stop is Stop.USER
    assert result.objective == pytest.approx(result.trace.f.min())


def test_run_again_replaces_the_run_in_hand(user):
    begin_endless_run(user)
    user.command("Run", settle=False)
    user.command("Stop")
    assert len(list(user.state.runs)) == 1


def test_opening_another_file_during_a_run_drops_it(user):
    begin_endless_run(user)
    user.window.before_leaving = lambda leave: leave()
    user.command("Wages")
    assert user.run is None and user.banner.startswith("Ready")


def test_closing_during_a_run_ends_its_thread(user):
    begin_endless_run(user)
    user.window.before_leaving = lambda leave: leave()
    assert user.window.close()
    user.wait_until(lambda: not TASKS.running)


def test_replay_walks_the_path_and_the_fitted_line(user):
    user.command("Engel")
    choose_method(user, "r-algorithm")
    user.command("Run")
    solve, trace = user.solve, user.run.result.trace
    user.click(solve.timeline.first)
    user.click(solve.timeline.forward)
    assert len(mark(solve.surface.canvas, f"path-{user.state.timeline.playback.current.colour}").x) == 2
    line = mark(solve.fit, "fit")
    np.testing.assert_allclose(line.y, trace.point[1, 0] + trace.point[1, 1] * line.x)
    user.choose(solve.timeline.speed, "1000")
    user.click(solve.timeline.play)
    user.wait_until(lambda: not user.state.timeline.playing)
    assert user.state.timeline.position == len(trace) - 1


def test_ranges_of_a_fit_that_is_not_unique(user):
    user.command("Grunfeld")
    user.command("Run")
    assert "not unique" in user.banner
    user.click(user.verdict.ranges)
    assert user.run.ranges[0] == pytest.approx([-11.386924, -11.049053])
    assert "Least optimal" in user.page("Results").table.grid.header


def test_named_run_is_kept_and_can_be_gone_back_to(user):
    user.command("Wages")
    user.command("Run")
    user.command("Name and keep this run")
    user.type(user.sidebar.runs.list.focusWidget(), "<b>first</b>")
    user.choose(user.sidebar.model.kind, "Quantile")
    for percent in range(10, 20):
        user.type(user.sidebar.model.form.fields["tau"], f"0.{percent}")
        user.command("Run")
    runs = user.sidebar.runs.list
    assert runs.count() == 11 and runs.item(10).text() == "<b>first</b>"
    user.qtbot.keyClick(runs, Qt.Key.Key_End)
    user.command("Go back to this run's data and settings")
    assert user.banner.startswith("Optimal. wage = −0.78764 + 1.96629")


@pytest.mark.parametrize("name", sorted(METHODS.keys() - {"least-squares", "glad", "mm", "subgradient"}))
def test_every_method_steps_runs_and_replays(user, name):
    user.command("Stack loss")
    user.choose(user.sidebar.solver.method, METHODS[name].title)
    user.command("One iteration")
    user.wait_until(lambda: "Paused. Iteration" in user.banner)
    user.command("Run")
    assert user.run.result.optimal and user.run.result.objective == pytest.approx(42.08115942)
    for page in ("Inside", "Solve"):
        user.page(page)
        for row in range(min(user.state.timeline.last, 6)):
            user.state.timeline.seek(row)
            user.settle()
    assert "Q" in user.solve.timeline.story.text()


def test_area_too_large_is_said_before_the_run(user):
    generate_by_dialog(user, rows="10,000", predictors="6")
    user.choose(user.sidebar.model.kind, "Generalised")
    user.choose(user.sidebar.solver.method, METHODS["glad"].title)
    user.click(user.sidebar.solver.more)
    search = user.sidebar.solver.form.fields["search"]
    user.choose(search, next(search.itemText(k) for k in range(search.count()) if "99" in search.itemText(k)))
    assert "nodes" in user.sidebar.solver.notice.text()


def test_huber_is_chosen_proved_and_left_again(user):
    user.command("Stack loss")
    user.choose(user.sidebar.model.kind, "Huber")
    user.command("Run")
    problem, fit = user.session.design.problem, user.run.fit
    threshold = 1.345 * fit.criterion.rho_scale
    pulls = np.clip(problem.residuals(fit.point), -threshold, threshold)
    assert user.banner.startswith("Optimal") and 0 < (abs(pulls) == threshold).sum() < problem.n
    assert [pulls.sum(), *pulls @ problem.X] == pytest.approx([0] * 4, abs=1e-6)
    user.choose(user.sidebar.model.kind, "Median")
    assert user.session.regression.spec.criterion.loss is None
