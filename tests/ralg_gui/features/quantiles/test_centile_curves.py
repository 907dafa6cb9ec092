import numpy as np
import pytest

from ralg_gui.features.quantiles.analysis import quantiles_request
from ralg_gui.features.quantiles.fan import centile_grid, fan_along
from ralg_gui.model import terms
from ralg_gui.model.design import build_design
from ralg_gui.model.spec import Factor
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.statistics.inference import DEFAULTS
from tests.analyst import columns, computed, edited, open_text, pick, rows
from tests.ledger import assert_reopens_the_same
from tests.user import mark

# R: exp(predict(rq(log(weight) ~ ns(age, 4) * sex, tau = c(3, 10, 25, 50, 75, 90, 97) / 100)))
GIRLS_OF_10 = [25.82381586, 28.59168576, 33.81798947, 40.18624969, 50.8, 58.96579997, 71.65973091]
BOYS_OF_15 = [46.20500988, 51.1612822, 57.05681324, 66.5, 84.4, 97.73495398, 116.14336931]
# R: rq(foodexp ~ ns(income, 4)) at the same τ, for an income of 4000. The last two cross.
ENGEL_AT_4000 = [
    788.5451791,
    1541.854881,
    1611.8635253,
    1663.2532297,
    1774.7885842,
    2839.7891185,
    2716.9225436,
]


def growth_chart(user):
    page = user.page("Quantiles")
    user.click(page.growth)
    return page.curves


def fan_of(example, edit, along, **typed):
    found = quantiles_request(build_design(edited(example, edit)), (0.5,), DEFAULTS).work(Driver())
    return fan_along(found, Factor(along), typed, 20, Driver())


def test_one_click_gives_r_s_growth_chart_in_kilograms(user, new_user, tmp_path):
    user.command("Growth")
    view, data = growth_chart(user), user.session.regression.dataset.table
    assert view.table.grid.header == ["age", "3 %", "10 %", "25 %", "50 %", "75 %", "90 %", "97 %"]
    assert columns(view.table)["age"] == list(range(2, 20))
    assert rows(view.table)[10] == pytest.approx(GIRLS_OF_10) and "At sex = female." in view.table.grid.notes
    assert view.table.model().index(8, 1).data() == "25.82"

    user.choose(view.level, "male")
    assert rows(view.table)[15] == pytest.approx(BOYS_OF_15)
    boys = data["sex"].values == data["sex"].levels.index("male")
    points = mark(view.plot, "data")
    assert points.y == pytest.approx(data["weight"].values[boys]) and view.plot.picture.y.label == "weight"
    user.click_plot(view.plot, points.x[points.y.argmax()], points.y.max())
    assert user.session.selected_row == np.where(boys, data["weight"].values, 0).argmax()
    user.choose(view.rows, "About 10 rows")
    assert columns(view.table)["age"] == list(range(2, 20, 2))
    assert_reopens_the_same(user, new_user, tmp_path / "growth.ralg")
    user.command("Undo")
    assert view.level.currentText() == "female" and rows(view.table)[10] == pytest.approx(GIRLS_OF_10)


def test_curves_that_cross_are_put_in_order_and_say_so(user):
    user.command("Engel")
    pick(user, user.sidebar.data.predictors, "income")
    user.command("Use as a spline")
    view = growth_chart(user)
    assert rows(view.table)[4000] == pytest.approx(sorted(ENGEL_AT_4000))
    curves = [each.y for each in view.plot.picture.marks if each.id.startswith("quantile-")]
    assert len(curves) == 7 and (np.diff(curves, axis=0) >= 0).all()
    assert "where they cross" in view.plot.picture.note and "are sorted" in " ".join(view.table.grid.notes)


def test_another_number_is_held_where_it_is_typed(user):
    user.command("State crime")
    page = computed(user, user.page("Quantiles"))
    page.views.setCurrentWidget(view := page.curves)
    user.choose(view.along, "poverty")
    user.choose(view.other, "single")
    typical, slope = rows(view.table)[14][2], page.analysis.value.fits.points[2, 3]
    median = np.median(user.session.regression.dataset.table["single"].values)
    assert float(view.value.text()) == median and not view.typical.isVisible()
    user.type(view.value, str(median + 1))
    assert rows(view.table)[14][2] == pytest.approx(typical + slope)
    user.type(view.value, "500")
    assert "extrapolated" in view.plot.picture.note
    user.type(view.value, "many")
    assert "cannot be held at “many”" in view.fault.text() and not len(view.table.grid)
    user.click(view.typical)
    assert rows(view.table)[14][2] == typical and not view.fault.isVisible()


def test_a_table_along_dates_lists_dates(user, tmp_path):
    days = np.datetime64("2020-01-10") + 9 * np.arange(80)
    open_text(user, tmp_path, "day,y\n" + "".join(f"{day},{k + k * k % 7}\n" for k, day in enumerate(days)))
    user.session.edit_spec(
        "Add a term", terms=terms.with_factors(user.session.regression.spec, [Factor("day")]).terms
    )
    assert columns(growth_chart(user).table)["day"][:2] == ["2020-03-01", "2020-05-01"]


def test_the_fan_bends_with_a_square_and_keeps_each_row_s_residual():
    fan = fan_of("stackloss", lambda spec: terms.with_powers(spec, [Factor("AIRFLOW")], 2), "AIRFLOW")
    problem, (a,) = fan.found.design.problem, fan.found.fits.points

    def curve(x):
        return a[0] + a[1] * x + a[4] * x**2 + np.median(problem.X[:, 1:3], axis=0) @ a[2:4]

    assert fan.curves.values[0] == pytest.approx(curve(fan.curve_x))
    assert centile_grid(fan).columns[1] == pytest.approx(curve(fan.table_x))
    assert fan.y - curve(fan.x) == pytest.approx(problem.residuals(a), abs=1e-9)


@pytest.mark.parametrize(
    ("typed", "words"), [({"capital": "0"}, "undefined at 0"), ({"firm": "Acme"}, "the level “Acme”")]
)
def test_a_value_that_the_model_cannot_take_is_refused(typed, words):
    with pytest.raises(Refusal, match=words):
        fan_of("grunfeld", lambda spec: terms.with_logs(spec, [Factor("capital")]), "value", **typed)
