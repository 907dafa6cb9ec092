import numpy as np
import pytest
from PySide6.QtCore import Qt

from tests.analyst import columns, dialog, open_text, pick
from tests.ledger import assert_reopens_the_same
from tests.oracles import highs_minimum
from tests.splines import ENGEL_SPLINE
from tests.user import mark


def open_terms(user):
    user.command("Terms")
    return dialog(user)


def term_names(user):
    return [term.name for term in user.session.regression.spec.terms]


def test_a_spline_from_the_dialog_is_fitted_drawn_saved_and_undone(user, new_user, tmp_path):
    user.command("Engel")
    before, terms = user.session.document, open_terms(user)
    user.qtbot.keyClick(terms.df, Qt.Key.Key_Up)
    user.click(terms.spline)
    assert terms.summary.text() == "6 coefficients on 235 rows"
    user.qtbot.keyClick(terms.df, Qt.Key.Key_Down)
    pick(user, terms.columns, "spline(income, 5)")
    assert not terms.powers.isEnabled()
    user.click(terms.spline)
    user.click(terms.confirm)
    assert term_names(user) == ["spline(income, 4)"]
    curve, points = mark(user.solve.fit, "fit"), mark(user.solve.fit, "data")
    assert np.array_equal(points.x, before.regression.dataset.table["income"].values)
    assert np.interp(1000, curve.x, curve.y) == pytest.approx(ENGEL_SPLINE["predicted"][1], rel=1e-4)
    assert_reopens_the_same(user, new_user, tmp_path / "curve.ralg")
    user.command("Undo")
    assert user.session.document == before and len(mark(user.solve.fit, "fit").x) == 2


def test_the_list_makes_a_spline_and_ticks_swap_it_with_its_line(user):
    user.command("Engel")
    listed = user.sidebar.data.predictors
    pick(user, listed, "income")
    user.command("Use as a spline")
    user.command("Run")
    assert user.run.result.point == pytest.approx(ENGEL_SPLINE["coef"])
    user.command("Tick all predictors")
    assert term_names(user) == ["spline(income, 4)"]
    user.tick(listed, "income")
    assert term_names(user) == ["income"]
    user.tick(listed, "spline")
    assert term_names(user) == ["spline(income, 4)"]


def test_a_spline_of_too_few_values_says_why(user, tmp_path):
    open_text(user, tmp_path, "x,y\n1,2\n2,3\n2,5\n3,4\n")
    terms = open_terms(user)
    user.click(terms.spline)
    assert "needs 5 different values, but x has 3" in terms.notice.text()
    assert terms.spec == user.session.regression.spec


def test_counts_with_zeros_take_log_of_one_plus(user, tmp_path):
    x, y = np.array([0, 1, 3, 7, 9, 20.0]), np.array([0, 2, 3, 11, 9, 30.0])
    open_text(user, tmp_path, "x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    terms = open_terms(user)
    user.click(terms.log)
    assert "take log(1 + x) instead" in terms.notice.text()
    user.click(terms.log1p)
    user.choose(terms.response, "log(1 + y)")
    user.click(terms.confirm)
    user.command("Run")
    assert user.run.names == ["Intercept", "log(1 + x)"]
    assert user.run.result.objective == pytest.approx(highs_minimum(np.log(1 + x)[:, None], np.log(1 + y)))
    a, b = user.run.result.point
    assert columns(user.page("Predict").table)["Predicted y"] == pytest.approx([np.exp(a) * 6**b - 1])
