import numpy as np
import pytest
from PySide6.QtCore import Qt

from ralg_gui.features.diagnostics.analysis import histogram
from tests.analyst import (
    click_cell,
    columns,
    open_text,
    r_fit,
)
from tests.leverage import BAD, GOOD, masked_cluster
from tests.oracles import reference_data
from tests.user import mark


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


def open_masked_cluster(user, folder):
    lines = (",".join(f"{value:.2f}" for value in row) for row in np.column_stack(masked_cluster()))
    open_text(user, folder, "\n".join(["a,b,c,y", *lines]))
    return user.page("Diagnostics")


@pytest.mark.parametrize("kind", ["Median", "Least squares", "Generalised LAD", "MM-estimator"])
def test_the_bad_rows_are_flagged_and_the_good_ones_are_not(user, tmp_path, kind):
    page = open_masked_cluster(user, tmp_path)
    user.choose(user.sidebar.model.kind, kind)
    user.command("Run")
    page = user.page("Diagnostics")
    listed = columns(page.table)
    kinds = dict(zip(listed["Row"], listed["Kind"], strict=True))
    assert [kinds[f"row {row + 2}"] for row in BAD + GOOD] == ["bad leverage"] * 10 + ["good leverage"] * 4
    assert len(mark(page.outliers, "BAD_LEVERAGE").x) == 10
    assert page.banner.text.startswith("10 bad leverage points")
    assert ("This fit is bent" in page.banner.text) == (abs(user.run.fit.coef).max() > 0.2)


def test_all_bad_rows_are_excluded_in_one_step(user, tmp_path):
    page = open_masked_cluster(user, tmp_path)
    user.click(page.exclude_bad)
    assert user.run.design.dataset.excluded == set(BAD) and not page.exclude_bad.isVisible()
    user.command("Undo")
    assert not user.session.regression.dataset.excluded and page.exclude_bad.isVisible()


def test_several_rows_are_selected_by_keyboard_and_excluded(user, tmp_path):
    page = open_masked_cluster(user, tmp_path)
    click_cell(user, page.table, 10)
    for _ in range(3):
        user.qtbot.keyClick(page.table, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    user.settle()
    assert page.exclude.text() == "Exclude 4 rows and refit" and len(mark(page.qq, "chosen").x) == 4
    user.click(page.exclude)
    assert user.run.design.dataset.excluded == set(GOOD) and not page.exclude.isEnabled()


def test_without_a_numeric_predictor_leverage_takes_the_place_of_the_map(user, tmp_path):
    open_text(user, tmp_path, "\n".join(["x,y", *(f"{k % 2},{k * k % 17}" for k in range(30))]))
    page = user.page("Diagnostics")
    assert page.outliers.picture.note.startswith("No outlier map")
    assert page.table.grid.title == "Largest residuals" and not page.exclude_bad.isVisible()
