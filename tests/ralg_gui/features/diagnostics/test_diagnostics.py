import numpy as np
import pytest

from ralg_gui.features.diagnostics.analysis import histogram
from tests.analyst import (
    click_cell,
    r_fit,
)
from tests.oracles import reference_data


def test_a_row_selected_anywhere_is_marked_in_every_plot_and_listed(user):
    user.command("Engel")
    page = user.page("Diagnostics")
    (X, y, _), (intercept, slope) = reference_data("engel"), r_fit("engel")["coef"]
    residuals = y - intercept - slope * X[:, 0]
    user.choose(page.ranking, "Largest residuals")
    click_cell(user, page.table, 1)
    assert user.session.selected_row == np.argsort(-np.abs(residuals))[1]
    assert page.histogram.picture.marks[-1].x == pytest.approx(residuals[user.session.selected_row])

    user.session.select(ordinary := int(np.argsort(np.abs(residuals))[5]))
    user.choose(page.against, "income")
    ring = page.residuals.picture.marks[-2]
    assert (ring.x, ring.y) == pytest.approx((X[ordinary, 0], residuals[ordinary]))
    assert page.table.currentIndex().data() == f"row {ordinary + 2}"
    user.choose(page.ranking, "Largest leverage")
    click_cell(user, page.table, 0)
    assert user.session.selected_row == X.argmax()

    user.click(page.exclude)
    assert user.run.design.problem.n == 234 and not page.exclude.isEnabled()
    user.click(page.restore)
    assert user.run.design.problem.n == 235 and not page.restore.isVisible()


def test_a_histogram_counts_every_row_in_a_bar_or_as_far_outside():
    bars = histogram(np.r_[np.linspace(-1, 1, 200), 1e9])
    assert (bars.counts.sum(), bars.beyond, bars.edges[-1]) == (200, 1, 1)
    assert histogram(np.zeros(7)).counts.sum() == 7
