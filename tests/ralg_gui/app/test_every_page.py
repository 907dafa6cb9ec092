import pytest

from ralg_gui.model.spec import Term
from ralg_gui.ui.canvas.widget import Canvas
from solvers.criterion import Criterion
from tests.analyst import (
    computed,
    open_generated,
    open_text,
)


@pytest.mark.parametrize(
    ("recipe", "spec"),
    [
        pytest.param({"predictors": 3}, {"intercept": False}, id="no intercept"),
        pytest.param({}, {"terms": ()}, id="no predictors"),
        pytest.param({"predictors": 3}, {"criterion": Criterion(lam=5, q=1.5)}, id="penalised"),
        pytest.param({}, {"criterion": Criterion(rho="arctan")}, id="GLAD"),
        pytest.param({"predictors": 2}, {"criterion": Criterion(loss="huber")}, id="Huber"),
        pytest.param({"predictors": 2}, {"criterion": Criterion(loss="mm")}, id="MM"),
        pytest.param({"predictors": 2, "noise_size": 0, "outlier_share": 0}, {}, id="exact"),
        pytest.param({"rows": 6, "predictors": 8}, {}, id="more columns than rows"),
    ],
)
def test_every_page_draws_an_unusual_model(user, recipe, spec):
    open_generated(user, spec, **{"rows": 40, **recipe})
    visit_every_page(user)


def test_every_page_draws_categories_and_weights_of_which_some_are_zero(user, tmp_path):
    lines = [f"{k * k % 17},{'abc'[k % 3]},{k % 4},{k * 3 % 11}" for k in range(40)]
    open_text(user, tmp_path, "\n".join(["x,group,w,y", *lines]))
    user.session.edit_spec("Change the terms", terms=(Term.of("x"), Term.of("group")), weights="w")
    visit_every_page(user)


def visit_every_page(user):
    user.command("Run")
    for title in ("Diagnostics", "Compare", "Quantiles", "Predict", "Penalty"):
        page = user.page(title)
        page = computed(user, getattr(page, "curve", page))
        if title == "Penalty" and not (user.run.fit.coef.size and user.run.fit.criterion.is_convex):
            assert "no predictors" in page.banner.text or "takes no penalty" in page.banner.text
        else:
            assert len(page.table.grid), page.banner.text
            shown = [canvas for canvas in page.findChildren(Canvas) if canvas.isVisible()]
            assert not any(canvas.picture.is_empty for canvas in shown), title
        if title == "Quantiles":
            user.click(page.growth)
            has_curves = len(page.curves.table.grid) and page.curves.plot.picture.marks
            assert has_curves if user.run.fit.coef.size else "Add one" in page.curves.fault.text()
