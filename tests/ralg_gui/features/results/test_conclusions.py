import pytest

from ralg_gui.model.project import read_project
from solvers.criterion import Criterion
from tests.analyst import columns, rows
from tests.dependent_files import chicks, write_series
from tests.files import choose_file


def test_clustered_residuals_are_reported_and_one_click_allows_for_them(user, tmp_path):
    user.open(chicks(tmp_path, time="dose"))
    user.tick(user.sidebar.data.predictors, "Diet")
    user.command("Run")
    before = user.run.inference.se[-1]
    assert "But the intervals may be too short. The residuals cluster by “Chick”" in user.banner
    assert user.verdict.property("tone") == "doubt"
    user.click(user.verdict.remedy)
    assert "clustered by “Chick” (24 groups)" in user.run.inference.description
    assert user.run.inference.se[-1] > 1.8 * before and user.run.title == "LAD grouped by Chick"
    assert user.verdict.property("tone") == "good" and not user.verdict.remedy.isVisible()
    user.command("Undo")
    assert user.session.regression.spec.group is None and user.verdict.remedy.isVisible()


def test_streaks_need_no_column_of_time_and_the_sidebar_takes_that_back(user, tmp_path):
    user.open(write_series(tmp_path))
    user.command("Run")
    user.click(user.verdict.remedy)
    time = user.sidebar.data.roles.time
    assert "serial dependence" in user.run.inference.description and time.currentText() == "The rows' order"
    user.choose(time, "None")
    assert not user.session.regression.spec.rows_are_series


def test_a_bent_fit_is_no_green_tick_and_offers_mm(user):
    user.command("Bad leverage")
    user.choose(user.sidebar.solver.method, "Nodal descent")
    user.command("Run")
    assert "bent by 9 rows" in user.banner and user.verdict.property("tone") == "doubt"
    user.click(user.verdict.remedy)
    truth = list(user.run.design.dataset.truth.values())
    assert user.run.fit.criterion.is_mm and "bent" not in user.banner
    assert user.run.inference.low[1] < truth[1] < user.run.inference.high[1]


def test_a_category_has_its_joint_test_and_loses_it_beside_the_chicks(user, tmp_path):
    user.open(chicks(tmp_path))
    user.tick(user.sidebar.data.predictors, "Diet")
    user.command("Run")
    page = user.page("Results")
    joint = dict(zip(*(columns(page.table)[name] for name in ("Term", "Joint p-value")), strict=True))
    assert joint["Diet: b"] == user.run.inference.tests["Diet"].p_value and joint["Time"] is None
    assert "Joint test of “Diet”: F(2, " in page.notes.toPlainText()
    user.tick(user.sidebar.data.predictors, "Chick")
    user.command("Run")
    assert rows(page.table)["Diet: b"][0] == "not identified"
    assert "Not identified: some effects of “Diet” and “Chick”" in page.notes.toPlainText()
    assert "Not identified, so without estimates: Diet: b" in user.page("Quantiles").banner.text


def test_tests_and_unidentified_effects_come_back_with_a_project(user, tmp_path, monkeypatch):
    user.open(chicks(tmp_path))
    for name in ("Diet", "Chick"):
        user.tick(user.sidebar.data.predictors, name)
        user.command("Run")
    choose_file(monkeypatch, path := tmp_path / "chicks.ralg")
    user.command("Save")
    first, second = read_project(path).runs
    assert first.inference.tests == next(iter(user.state.runs)).inference.tests != {}
    assert second.unidentified == user.run.unidentified != ()
    assert first.inference.freedom == pytest.approx(next(iter(user.state.runs)).inference.freedom)


def test_a_lassos_results_lead_to_its_refit(user):
    user.command("State crime")
    user.session.edit_spec("Penalise", criterion=Criterion(lam=8.0, standardize=True))
    user.command("Run")
    user.click(user.page("Results").refit)
    assert (
        user.page_title == "Penalty" and "The lasso keeps" in user.page("Penalty").currentWidget().banner.text
    )
