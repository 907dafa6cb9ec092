import numpy as np
import pytest
from PySide6.QtCore import Qt

from ralg_gui.model import terms
from ralg_gui.model.spec import Factor, Spec
from tests.analyst import columns, dialog, open_text, pick, r_fit
from tests.oracles import highs_minimum, reference_data


def open_terms(user):
    user.command("Terms")
    return dialog(user)


def test_many_changes_are_one_edit_and_fit_what_they_say(user):
    user.command("Grunfeld")
    before, terms = user.session.document, open_terms(user)
    pick(user, terms.columns, "value")
    assert not terms.interact.isEnabled()
    user.click(terms.log)
    pick(user, terms.columns, "capital")
    user.click(terms.powers)
    pick(user, terms.columns, "capital", "log(value)")
    user.click(terms.interact)
    pick(user, terms.terms, "firm")
    user.click(terms.remove)
    assert not terms.base.isVisible()
    user.choose(terms.response, "log(invest)")
    user.choose(terms.roles.weights, "value")
    assert terms.summary.text() == "5 coefficients on 220 rows"
    user.click(terms.confirm)
    user.command("Run")

    X, y, _ = reference_data("grunfeld")
    value, capital = X.T[:2]
    made = np.column_stack([np.log(value), capital, capital**2, capital * np.log(value)])
    assert user.run.names == ["Intercept", "log(value)", "capital", "capital²", "capital × log(value)"]
    assert user.run.result.objective == pytest.approx(highs_minimum(made, np.log(y), weights=value))
    user.command("Undo")
    assert user.session.document == before


def test_the_lags_of_the_response_follow_its_logarithm(user):
    user.command("Nile")
    terms = open_terms(user)
    pick(user, terms.columns, "volume  (response)")
    assert not terms.add.isEnabled() and not terms.log.isEnabled()
    user.qtbot.keyClick(terms.lag_count, Qt.Key.Key_Up)
    user.click(terms.lags)
    user.choose(terms.response, "log(volume)")
    assert terms.summary.text() == "3 coefficients on 98 rows, 2 left out"
    user.click(terms.confirm)
    assert user.session.design.names == ["Intercept", "log(volume[t−1])", "log(volume[t−2])"]


def test_a_bad_value_is_reported_with_its_row_and_blocks_ok(user, tmp_path):
    open_text(user, tmp_path, "x,w,y\n1,1,2\n2,-3,3\n0,1,5\n4,2,4\n")
    before, terms = user.session.document, open_terms(user)
    user.choose(terms.roles.weights, "w")
    assert "is −3 in row 3" in terms.notice.text() and not terms.confirm.isEnabled()
    user.choose(terms.roles.weights, "None")
    assert not terms.notice.isVisible() and terms.confirm.isEnabled()
    pick(user, terms.columns, "x")
    user.click(terms.log)
    assert "log(x) is undefined in row 4" in terms.notice.text()
    user.qtbot.keyClick(terms, Qt.Key.Key_Escape)
    assert user.session.document is before


def test_the_standard_errors_follow_their_options_and_undo(user):
    user.command("Engel")
    user.command("Run")
    user.command("Standard errors")
    options = dialog(user)
    user.choose(options.form.fields["method"], "Kernel")
    assert not options.form.fields["seed"].isVisible()
    user.type(options.form.fields["level"], "90")
    assert options.isVisible() and "from 0.5 to 0.9999" in options.form.fault
    user.type(options.form.fields["level"], "0.9")

    table, by_r = columns(user.page("Results").table), r_fit("engel")["se"]
    assert table["Std. error (ker)"] == pytest.approx(by_r["ker"]["values"], rel=1e-4)
    assert "90 % from" in table
    user.command("Undo")
    assert columns(user.page("Results").table)["Std. error (boot)"] == pytest.approx([27.1, 0.0348], rel=0.1)


def test_an_interaction_is_the_same_in_either_order():
    a, b = Factor("a"), Factor("b")
    once = terms.with_interaction(Spec(Factor("y")), [a, b])
    assert terms.with_interaction(once, [b, a]) == once
