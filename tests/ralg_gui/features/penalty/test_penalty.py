import numpy as np
import pytest
from PySide6.QtCore import Qt

from ralg_gui.state.tasks import TASKS
from solvers.criterion import Criterion
from tests.analyst import (
    click_cell,
    columns,
    computed,
    dialog,
    open_generated,
    power_map_of,
)
from tests.user import LEFT, mark


def test_a_stopped_map_keeps_its_finished_cells(user):
    open_generated(user, rows=300, predictors=8)
    view = power_map_of(user, 21)
    user.qtbot.mouseClick(view.start, LEFT)
    user.wait_until(lambda: len(view.table.grid))
    assert view.progress.isVisible()
    user.click(view.stop)
    assert view.banner.text.startswith("Stopped.") and view.start.isVisible() and not TASKS.running
    assert len(view.table.grid) < 21**2 and "The map is not finished." in view.table.grid.notes

    user.click(view.standardize)
    user.qtbot.mouseClick(view.start, LEFT)
    user.click(view.stop)  # before any cell of the new map
    assert view.banner.text.startswith("Out of date.") and not view.use_best.isEnabled()


def test_adopting_a_penalty_keeps_the_curve_and_can_be_undone(user, costly):
    open_generated(user, rows=60, predictors=4, relevant=2)
    view = user.page("Penalty").curve
    user.choose(view.shape, "Ridge")
    user.click(view.standardize)
    user.click(view.start)
    table = columns(view.table)
    user.click(view.use_best)
    best = table["λ"][np.argmin(table["Error"])]
    assert user.session.regression.spec.criterion == Criterion(lam=best, q=2, standardize=False)
    assert view.table.isEnabled() and mark(view.errors, "in-use").x == best

    click_cell(user, view.table, 30)
    user.qtbot.keyClick(view.table, Qt.Key.Key_Return)
    user.command("Run")
    assert user.run.result.point == pytest.approx([table[name][30] for name in user.run.names], abs=1e-4)
    user.command("Undo")
    user.command("Undo")
    assert user.session.regression.spec.criterion.lam == 0 and view.table.isEnabled()


def test_a_lagged_model_is_always_validated_in_time_order(user):
    user.command("Nile")
    view = computed(user, user.page("Penalty").curve)
    assert "5 folds in time order" in view.banner.text
    user.click(view.options)
    assert not dialog(user).form.fields["ordered"].isVisible()
    user.click(dialog(user).confirm)
    user.command("Engel")
    assert "5 folds from seed 1" in computed(user, user.page("Penalty").curve).banner.text


def test_clicking_a_cell_of_the_map_adopts_its_p_q_and_lambda(user):
    open_generated(user, rows=40, predictors=3)
    view = power_map_of(user, 2)
    user.click_plot(computed(user, view).map, 2.1, 0.9)
    (lam,) = [lam for p, q, lam, *_ in zip(*view.table.grid.columns, strict=True) if (p, q) == (2, 1)]
    assert user.session.regression.spec.criterion == Criterion(p=2, q=1, lam=lam, standardize=True)
    assert view.table.isEnabled()


def test_a_lasso_hides_its_zeros_and_refits_the_rest_without_p_values(user):
    user.command("State crime")
    tabs = user.page("Penalty")
    tabs.setCurrentWidget(view := tabs.refit)
    user.settle()
    assert view.banner.text.startswith("The model has no lasso penalty.")
    user.click(view.choose_lasso)
    user.click(computed(user, tabs.currentWidget()).use_best)
    model = user.session.regression.spec
    tabs.setCurrentWidget(view)
    user.settle()

    table = columns(view.table)
    assert list(table) == ["Term", "Lasso", "Refit"] and table["Term"] == ["Intercept", "poverty", "single"]
    assert table["Refit"] == pytest.approx(
        [-8.98963964, 0.274774775, 0.387387387]
    )  # R's rq(murder ~ poverty + single)
    assert view.banner.text.startswith("The lasso keeps 2 of 4 slopes.") and not view.choose_lasso.isVisible()
    for words in ("is proved optimal", "no intervals or p-values"):
        assert words in view.banner.text and words in " ".join(view.table.grid.notes)
    assert (mark(view.plot, "refit").x > mark(view.plot, "lasso").x).any()

    user.click(view.hide_zeros)
    table = columns(view.table)
    assert table["Term"][1] == "hs_grad" and table["Lasso"][1] == 0 and np.isnan(table["Refit"][1])
    assert user.session.regression.spec == model
