from dataclasses import replace

import pytest

from ralg_gui.features.compare.nesting import against_smaller
from ralg_gui.model import terms
from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.run import perform, with_inference
from ralg_gui.model.spec import Factor, Term
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.statistics.inference import InferenceOptions
from tests.analyst import edited, rows

INCOME = [Factor("income")]


def run_of(example, edit=lambda spec: spec, method="auto"):
    return with_inference(
        perform(Document(edited(example, edit)), Driver()), InferenceOptions(method), Driver()
    )


def test_a_cubic_against_a_line_is_rs_anova():
    line, cubic = run_of("engel"), run_of("engel", lambda spec: terms.with_powers(spec, INCOME, 3), "nid")
    smaller, test = against_smaller(cubic, [line, cubic], Driver())
    assert smaller is line and (test.df, test.denominator_df) == (2, 231)
    assert (test.statistic, test.p_value) == pytest.approx((0.2582809, 0.772601), rel=1e-3)
    assert against_smaller(line, [line, cubic], Driver()) is None


def test_a_spline_contains_its_line_but_not_a_logarithm_or_another_loss():
    dataset = examples()["engel"].load().dataset
    spline = run_of("engel", lambda spec: terms.with_splines(spec, INCOME, dataset, 3))
    assert against_smaller(spline, [run_of("engel")], Driver()).test.df == 2
    others = lambda spec: terms.with_logs(spec, INCOME), lambda spec: replace(spec, criterion=Criterion(p=2))
    assert against_smaller(spline, [run_of("engel", each) for each in others], Driver()) is None


def test_beside_the_groups_own_effects_one_added_term_has_its_own_p_value():
    full = run_of("grunfeld")
    without = {
        name: run_of("grunfeld", lambda spec, name=name: terms.without_terms(spec, [Term.of(name)]))
        for name in ("capital", "firm")
    }
    assert against_smaller(full, [without["capital"]], Driver()).test.p_value == full.inference.p_values[2]
    assert "no standard error" in against_smaller(full, [without["firm"]], Driver()).test.reason


def test_the_page_tests_a_category_as_its_joint_test_does(user):
    user.command("Medical spending")
    user.command("Run")
    joint = user.run.inference.tests["health"].p_value
    user.tick(user.sidebar.data.predictors, "health")
    user.command("Run")
    page = user.page("Compare")
    assert rows(page.table)["    p-value"] == [pytest.approx(joint), None]
    assert "“LAD with health” against “LAD without health”: F(3, " in page.banner.text
