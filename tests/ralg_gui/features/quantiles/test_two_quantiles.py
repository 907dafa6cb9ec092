import numpy as np
import pytest

from ralg_gui.features.quantiles.analysis import QuantileOptions
from tests.analyst import columns, computed, dialog, rows
from tests.ledger import assert_reopens_the_same


def pair_view(user):
    page = computed(user, user.page("Quantiles"))
    page.views.setCurrentWidget(page.pair)
    user.settle()
    return page, page.pair


def test_two_quantiles_are_tested_as_in_r(user):
    user.command("Engel")
    page, view = pair_view(user)
    user.click(page.options)
    user.choose(dialog(user).form.fields["method"], "Sandwich")
    user.click(dialog(user).confirm)
    user.choose(view.first, "0.25")
    user.choose(view.second, "0.75")
    assert view.answer.text.startswith("The slopes differ between τ = 0.25 and τ = 0.75.")
    assert "F(1, 469) = 30.89" in view.answer.text  # anova(rq(tau = 0.25), rq(tau = 0.75))
    lower, upper, difference, low, high, p_value = rows(view.table)["income"]
    assert difference == pytest.approx(upper - lower) and 0 < low < difference < high
    assert p_value == pytest.approx(4.586443e-08, rel=1e-3)

    user.choose(view.second, "0.25")
    assert view.answer.text == "Choose two different quantiles." and not len(view.table.grid)
    user.type(page.taus.lineEdit(), "0.5")
    assert view.answer.text.startswith("There is only one quantile.")


def test_a_group_clusters_the_bands_and_the_test(user):
    def width():
        *_, low, high, _ = rows(view.table)["age"]
        return high - low

    user.command("Medical spending")
    user.session.edit_options("Change the quantiles", QuantileOptions, taus="0.5 0.75")
    page, view = pair_view(user)
    for table in (page.table, view.table):
        assert "clustered by “person”" in " ".join(table.grid.notes)
    clustered = width()
    user.session.edit_spec("Drop the roles", group=None, time=None)
    user.settle()
    computed(user, page)
    assert "clustered" not in " ".join(view.table.grid.notes) and width() < clustered


def test_a_stored_result_without_an_intercept_compares_the_same(user, new_user, tmp_path, costly):
    user.command("Engel")
    user.click(user.sidebar.data.intercept)
    _, view = pair_view(user)
    user.choose(view.first, "0.5")
    assert "Without an intercept" in view.answer.text and np.isfinite(columns(view.table)["p-value"]).all()
    assert_reopens_the_same(user, new_user, tmp_path / "pair.ralg")
    again = new_user()
    again.open(tmp_path / "pair.ralg")
    assert again.page("Quantiles").pair.answer.text == view.answer.text
