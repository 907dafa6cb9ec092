"""Whatever removes work either asks or can be undone, and a project holds all of it."""

import math
import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QTabBar

from ralg_gui.features.experiments import screen
from ralg_gui.features.files import recovery, saving
from ralg_gui.features.lessons.scripts import bundled_scripts
from ralg_gui.features.lessons.widgets import LessonBar
from ralg_gui.features.predict.input_table import VALUE_COLUMN
from ralg_gui.features.solve import run_limit
from ralg_gui.model.document import Document
from ralg_gui.model.project import Project, read_project, write_project
from ralg_gui.state import runner
from ralg_gui.state.tasks import TASKS
from solvers import cost
from solvers.experiments import EXPERIMENTS
from solvers.functions import ConvexFunction
from solvers.ralg.method import RAlgorithm
from solvers.statistics.inference import InferenceOptions
from tests.analyst import click_cell, computed, dialog, open_generated, open_text, power_map_of, predict_file
from tests.files import answer, choose_file
from tests.ledger import shown_state
from tests.oracles import DATA
from tests.projects import mutate
from tests.user import LEFT, page_id

LESSON = next(iter(bundled_scripts().values()))["title"]
MUTANTS = 10
PAGES = ("Diagnostics", "Compare", "Quantiles", "Penalty", "Predict", "Series", "Windows")


@pytest.fixture
def path(tmp_path, monkeypatch):
    choose_file(monkeypatch, tmp_path / "work.ralg")
    return tmp_path / "work.ralg"


def results(user):
    return [run.result for run in user.state.runs]


def run_quantiles(user, percents):
    user.choose(user.sidebar.model.kind, "Quantile")
    for percent in percents:
        user.type(user.sidebar.model.form.fields["tau"], f"0.{percent}")
        user.command("Run")


def test_opening_the_same_project_and_answering_save_shows_the_saved_work(user, path):
    user.command("Wages")
    user.command("Save")
    user.session.exclude({1, 2})
    user.open(path)
    answer(user, "Save")
    assert user.session.regression.dataset.excluded == {1, 2} and not user.window.isWindowModified()
    user.command("Save")
    assert read_project(path).document.regression.dataset.excluded == {1, 2}


def test_a_lesson_is_play_until_it_is_saved(user, path, monkeypatch):
    monkeypatch.setattr(recovery, "LEAST_DELAY_MILLISECONDS", 1)
    user.command(LESSON)
    user.session.exclude({1})
    assert not user.window.isWindowModified()
    user.command("Next slide")
    assert user.message() is None and not user.session.regression.dataset.excluded
    user.command("Save")
    user.session.exclude({2})
    for leave in (user.window.close, lambda: user.command("Next slide"), lambda: user.command("Wages")):
        leave()
        assert "work.ralg" in answer(user, "Cancel")
    assert user.session.regression.dataset.excluded == {2}
    assert user.window.findChild(LessonBar).position == 1
    user.wait_until(lambda: list(recovery.recovery_folder().glob("*/work.ralg")))


def test_a_run_that_is_named_in_a_lesson_is_asked_about(user):
    user.command(LESSON)
    user.state.name_run(user.run, "mine")
    user.command("Next slide")
    answer(user, "Discard")
    assert user.window.findChild(LessonBar).position == 1


def test_pasted_data_are_unsaved_work(user):
    QApplication.clipboard().setText("x\ty\n1\t2\n2\t5\n3\t6\n")
    user.command("Paste data")
    assert user.window.isWindowModified()
    user.command("Wages")
    assert "Pasted data" in answer(user, "Cancel")


def test_step_then_stop_leaves_the_finished_run(user):
    user.command("Engel")
    user.command("Run")
    finished = user.run.result
    for _ in range(2):
        user.command("One iteration")
        user.command("Stop")
    assert len(results(user)) == 2 and results(user)[0] is finished and user.run.was_stopped
    user.command("Run")
    assert len(results(user)) == 1 and user.run.result.optimal


def test_removing_and_naming_runs_can_be_undone(user):
    user.command("Wages")
    run_quantiles(user, (2, 3, 4))
    before, runs = results(user), user.sidebar.runs.list
    runs.setFocus()
    user.qtbot.keyClick(runs, Qt.Key.Key_Down)
    user.command("Name and keep this run")
    user.type(runs.focusWidget(), "middle")
    runs.setFocus()
    user.qtbot.keyClick(runs, Qt.Key.Key_Delete)
    assert results(user) == [before[0], before[2]]
    user.command("Remove the other unnamed runs")
    assert results(user) == [before[2]]
    user.command("Undo")
    user.command("Undo")
    assert results(user) == before and runs.item(1).text() == user.run.name == "middle"
    user.command("Undo")
    assert user.run.name is None and runs.item(1).text() != "middle"


def test_more_runs_drop_none_from_a_project(user, path):
    user.command("Wages")
    run_quantiles(user, range(11, 19))
    user.command("Save")
    before = results(user)
    user.command("Sweep alpha")
    assert user.window.isWindowModified()
    run_quantiles(user, range(21, 26))
    user.command("Save")
    assert results(user)[:8] == before and len(read_project(path).runs) == 17
    assert sum(run.shown for run in user.state.runs) == 8


def test_very_many_runs_are_removed_only_after_a_question(user, monkeypatch):
    monkeypatch.setattr(run_limit, "MOST_RUNS", 2)
    user.command("Wages")
    run_quantiles(user, range(10, 20))
    assert "2 older runs" in answer(user, "Cancel") and len(results(user)) == 10
    run_quantiles(user, (21, 22))
    answer(user, "Yes")
    assert len(results(user)) == 8


def test_a_slow_run_is_work(user, monkeypatch):
    user.command("Wages")
    user.command("Run")  # so that nothing is compiled in the next
    monkeypatch.setattr(runner, "SLOW_SECONDS", 0)
    user.command("Run")
    assert user.window.isWindowModified()


def choose_errors(user, method):
    user.session.edit("Change the standard errors", inference=InferenceOptions(method))
    user.settle()


@pytest.fixture
def bootstrap(user, monkeypatch):
    """Slow standard errors, of the run on show."""
    monkeypatch.setattr("solvers.cost.refit_seconds", lambda _: 1.0)
    user.command("Engel")
    choose_errors(user, "boot")
    user.command("Run")
    user.click(user.verdict.errors)
    assert user.run.inference.method == "boot"
    return user.run.inference


def test_slow_standard_errors_outlive_a_repeat_and_other_options(user, bootstrap):
    user.command("Run")
    choose_errors(user, "iid")
    user.command("Run")
    assert user.run.inference.method == "iid"
    user.command("Undo")
    assert user.run.inference is bootstrap


def test_slow_standard_errors_outlive_a_repeat_of_two_runs(user, bootstrap):
    for command in ("Remove this run", "Run", "Undo", "Run"):
        user.command(command)
    assert len(results(user)) == 1 and user.run.inference is bootstrap


def test_slow_standard_errors_are_saved_while_others_are_on_show(user, bootstrap, path):
    choose_errors(user, "iid")
    user.command("Save")
    user.command("Wages")
    user.open(path)
    choose_errors(user, "boot")
    assert user.run.inference.method == "boot" and (user.run.inference.se == bootstrap.se).all()


def test_undo_and_redo_follow_a_run_through_its_repeats(user):
    user.command("Wages")
    user.command("Run")
    user.state.name_run(user.run, "mine")
    for command in ("Undo", "Run", "Redo"):
        user.command(command)
    assert user.run.name == "mine"
    for command in ("Undo", "Remove this run", "Undo", "Run", "Redo"):
        user.command(command)
    assert not results(user)


def test_a_name_being_typed_outlasts_the_end_of_another_run(user):
    user.command("Engel")
    user.command("Run")
    user.session.exclude({1})
    user.command("One iteration")
    runs = user.sidebar.runs.list
    runs.setFocus()
    user.command("Name and keep this run")
    user.type(field := runs.focusWidget(), "all", enter=False)
    user.state.runner.run()
    user.settle()
    user.qtbot.keyClicks(field, " rows")
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    user.settle()
    assert [run.name for run in user.state.runs] == ["all rows", None]
    assert runs.count() == 2 and runs.item(1).text() == "all rows"


def test_leaving_slow_work_in_progress_asks_but_a_pause_is_no_work(user, monkeypatch):
    user.command("Engel")
    user.command("One iteration")
    (task,) = TASKS.labelled
    user.wait_until(lambda: task.driver.paused_seconds)
    worked = task.seconds
    user.qtbot.wait(300)
    assert task.seconds < worked + 0.2
    monkeypatch.setattr(saving, "SLOW_SECONDS", -math.inf)
    assert not user.window.close()
    assert "still in progress (Running)" in answer(user, "Cancel") and user.state.runner.live
    user.command("Wages")
    answer(user, "Yes")
    assert user.state.runner.live is None and "wage" in user.window.windowTitle().lower()


def test_closing_asks_about_the_findings_of_a_slow_experiment(user, monkeypatch):
    monkeypatch.setattr(screen, "SLOW_SECONDS", -math.inf)
    user.command(EXPERIMENTS[0].title, settle=False)
    user.wait_until(lambda: len(user.window.findChild(screen.ExperimentScreen).table.grid))
    user.command("Stop")
    assert not user.window.close()
    assert EXPERIMENTS[0].title in answer(user, "Cancel") and user.window.isVisible()
    user.window.close()
    answer(user, "Yes")
    assert not user.window.isVisible()


def test_a_lesson_of_your_own_opens_with_the_settings_that_were_saved(user, path):
    user.command("Engel")
    user.command("Run")
    user.state.name_run(user.run, "A")
    user.session.exclude({1, 2})
    user.session.edit("Write notes", notes="A: the first fit")
    user.command("Save")
    user.command("Wages")
    user.open(path)
    user.wait_until(user.window.findChild(LessonBar).isVisible)
    assert user.session.regression.dataset.excluded == {1, 2} and not user.window.isWindowModified()
    user.command("Next slide")
    assert not user.session.regression.dataset.excluded


def test_a_result_that_arrives_leaves_redo_possible(user, monkeypatch):
    monkeypatch.setattr(cost, "QUICK_SECONDS", 0)
    user.command("Engel")
    page = user.page("Quantiles")
    user.type(page.taus.lineEdit(), "0.2 0.8")
    user.qtbot.mouseClick(page.start, LEFT)
    user.session.edit("Write notes", notes="A long text")
    user.command("Undo")
    for command in ("Redo", "Undo", "Undo", "Redo", "Redo"):
        user.command(command)
    assert user.session.document.notes == "A long text" and page.analysis.fresh is not None


def test_a_project_opens_when_only_the_proof_found_a_column_nearly_dependent(user, path, tmp_path):
    rows = (",".join(str(t**j) for j in range(1, 7)) + f",{t * t % 17}" for t in range(1990, 2021))
    open_text(user, tmp_path, "\n".join(["t1,t2,t3,t4,t5,t6,y", *rows]))
    user.session.edit("Change the method", method=RAlgorithm.published())
    user.command("Run")
    assert "nearly dependent" in user.banner and "Dropped" not in user.banner
    user.command("Save")
    assert read_project(path).runs[0].fit.nearly_dependent == user.run.fit.nearly_dependent


def test_a_click_on_the_surface_of_an_earlier_function_is_no_start(user):
    user.command("Minimise a function")
    user.session.edit("Change the function", subject=ConvexFunction("ravine", dimension=7))
    user.solve.surface.canvas.clicked.emit(0.5, 0.5)
    assert user.session.document.start is None
    user.settle()
    user.solve.surface.canvas.clicked.emit(0.5, 0.5)
    assert len(user.session.document.start) == 7


def test_a_start_of_another_length_does_not_lock_a_project(path):
    write_project(Project(Document(ConvexFunction(dimension=3), start=(1.0, 2.0), notes="Mine")), path)
    assert read_project(path).document == Document(ConvexFunction(dimension=3), notes="Mine")


def set_up_every_page(user):
    user.command("Nile")
    user.command("Run")
    user.choose(user.page("Diagnostics").ranking, "Largest leverage")
    user.click(user.page("Compare").errors)
    page = user.page("Quantiles")
    user.type(page.taus.lineEdit(), "0.3 0.7")
    user.click(computed(user, page).intervals)
    user.choose(page.term, "Intercept")
    tabs = user.page("Penalty")
    user.choose(tabs.curve.shape, "Ridge")
    for view, name in ((tabs.curve, "count"), (tabs.powers, "steps")):
        tabs.setCurrentWidget(view)
        user.click(view.options)
        user.type(dialog(user).form.fields[name], "2", enter=False)
        user.click(dialog(user).confirm)
        computed(user, view)
    page = user.page("Predict")
    user.choose(page.level, "80 %")
    click_cell(user, computed(user, page).inputs, 0, VALUE_COLUMN)
    user.type(page.inputs.indexWidget(page.inputs.currentIndex()), "777")
    user.type(user.page("Series").form.fields["steps"], "3")
    page = user.page("Windows")
    user.type(page.form.fields["size"], "40")
    computed(user, page)


def every_page(user):
    shown = []
    for title in PAGES:
        page = user.page(title)
        for view in (page.curve, page.powers) if title == "Penalty" else (page,):
            if title == "Penalty":
                page.setCurrentWidget(view)
                user.settle()
            shown.append((shown_state(user), view.analysis.fresh is not None))
    return shown


@pytest.mark.parametrize("slow", [False, True])
def test_every_page_reopens_as_it_was(new_user, path, monkeypatch, slow):
    if slow:  # every result then waits for its button, so what shows after reopening was stored
        monkeypatch.setattr(cost, "QUICK_SECONDS", 0)
    user = new_user()
    set_up_every_page(user)
    before = every_page(user)
    user.command("Save")
    assert user.window.close()
    again = new_user()
    again.open(path)
    assert (
        again.window.pages.extra_tabs == tuple(map(page_id, PAGES[2:]))
        and again.page("Penalty").currentIndex() == 1
    )
    assert every_page(again) == before and all(is_fresh for _, is_fresh in before)
    assert not again.window.isWindowModified()


def test_every_option_and_slow_result_is_a_step_of_undo(user, monkeypatch):
    monkeypatch.setattr(cost, "QUICK_SECONDS", 0)
    set_up_every_page(user)
    after = every_page(user)
    steps = user.session.history.count()
    for _ in range(steps):
        assert user.window.isWindowModified()
        user.command("Undo")
    assert not user.window.isWindowModified()
    assert user.page("Quantiles").taus.currentText() == "0.1 0.25 0.5 0.75 0.9"
    assert user.page("Windows").banner.text.startswith("Not computed yet.")
    for _ in range(steps):
        user.command("Redo")
    assert every_page(user) == after


def test_a_stopped_map_is_saved_with_its_finished_cells(user, path):
    open_generated(user, rows=300, predictors=8)
    view = power_map_of(user, 21)
    user.qtbot.mouseClick(view.start, LEFT)
    user.wait_until(lambda: len(view.table.grid))
    user.command("Stop")
    cells = len(view.table.grid)
    user.command("Save")
    user.command("Wages")
    user.open(path)
    assert view.banner.text.startswith("Stopped.") and len(view.table.grid) == cells


def test_a_predicted_file_is_part_of_the_project(user, tmp_path, monkeypatch):
    (tmp_path / "new.csv").write_text("income\n500\n1500\n")
    user.command("Engel")
    page = user.page("Predict")
    predict_file(user, page, tmp_path / "new.csv", monkeypatch)
    before = shown_state(user)
    choose_file(monkeypatch, tmp_path / "work.ralg")
    user.command("Save")
    (tmp_path / "new.csv").unlink()
    user.command("Wages")
    user.open(tmp_path / "work.ralg")
    assert shown_state(user) == before and page.banner.text.startswith("Predicted 2 of the 2 rows")


def test_saving_takes_the_quantiles_that_are_being_typed(user, path):
    user.command("Engel")
    user.type(user.page("Quantiles").taus.lineEdit(), "0.2 0.8", enter=False)
    user.command("Save")
    assert read_project(path).document.options["quantiles"].taus == "0.2 0.8"


def test_tabs_belong_to_a_saved_project_and_closing_one_can_be_undone(user, path):
    pages = user.window.pages
    user.command("Engel")
    user.command("Quantiles")
    assert not user.window.isWindowModified()
    user.command("Save")
    user.click(pages.tabBar().tabButton(pages.currentIndex(), QTabBar.ButtonPosition.RightSide))
    assert user.window.isWindowModified() and pages.extra_tabs == ()
    user.command("Undo")
    assert not user.window.isWindowModified() and pages.current_id == "quantiles"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_damaged_results_are_refused_or_can_be_shown(user, path, tmp_path, monkeypatch):
    monkeypatch.setattr(cost, "QUICK_SECONDS", 0)
    set_up_every_page(user)
    user.command("Remove this run")
    user.command("Save")
    shown = 0
    for seed in range(MUTANTS):
        mutate(path, tmp_path / "mutant.ralg", random.Random(seed))
        user.window.before_leaving = lambda leave: leave()
        user.open(tmp_path / "mutant.ralg")
        if user.message() is not None:
            assert "mutant.ralg" in answer(user, "OK")
        else:
            shown += bool(every_page(user))
    assert shown > 1


@pytest.mark.parametrize("path", sorted((DATA / "released").glob("*.ralg")), ids=lambda path: path.stem)
def test_a_project_of_format_1_opens_in_the_window_with_nothing_to_save(user, path):
    user.open(path)
    assert user.message() is None and not user.window.isWindowModified()
    assert user.window.pages.current_id == read_project(path).view.page
