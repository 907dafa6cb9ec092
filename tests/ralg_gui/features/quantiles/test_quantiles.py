import pytest

from ralg_gui.features.quantiles.analysis import parse_taus, quantiles_request
from ralg_gui.features.quantiles.fan import fan_along
from ralg_gui.model.design import build_design
from ralg_gui.model.spec import Factor
from solvers.driver import Driver
from solvers.statistics.inference import DEFAULTS
from tests.analyst import (
    click_cell,
    columns,
    dialog,
    edited,
    r_fit,
)
from tests.user import mark


def test_quantiles_match_r_and_a_bad_list_is_refused_in_place(user):
    user.command("Engel")
    page = user.page("Quantiles")
    user.type(page.taus.lineEdit(), "0.25 75")
    assert "“75” is not a number strictly between 0 and 1" in page.banner.text
    user.type(page.taus.lineEdit(), "0.25 to 0.75 by 0.25")
    user.click(page.options)
    user.choose(dialog(user).form.fields["method"], "Sandwich")
    user.click(dialog(user).confirm)
    assert "Wald test (nid): F(2, 703) = 15.56" in page.banner.text  # as anova.rq has it
    user.click(page.intervals)
    table = columns(page.table)
    assert table["Statistic"][:5] == ["estimate", "std. error (nid)", "95 % from", "95 % to", "p-value"]
    assert table["τ = 0.75"][5] == pytest.approx(r_fit("engel", 0.75)["coef"][1])
    assert table["Least squares (hc3)"][5] == pytest.approx(0.4851784)
    assert table["τ = 0.75"][-1] == pytest.approx(r_fit("engel", 0.75)["pseudo_R1"])
    line, (intercept, slope) = mark(page.fan, "quantile-0.25"), r_fit("engel", 0.25)["coef"]
    assert line.y == pytest.approx(intercept + slope * line.x)
    click_cell(user, page.table, 0)
    assert page.plot.picture.title == "Intercept against τ"


def test_crossing_lines_and_missing_errors_are_noted(user):
    user.command("Stack loss")
    page = user.page("Quantiles")
    for words in ("cross", "At τ = 0.1 and 0.9, there are no standard errors", "2 of 21 rows lie beyond"):
        assert words in page.banner.text and words in " ".join(page.table.grid.notes)


@pytest.mark.parametrize(
    "text",
    [
        "0.1 0.2 0.3",
        "0.3,0.1,0.2,0.1",
        "0,1; 0,2; 0,3",
        "0,1, 0,2, 0,3",
        "0.10,0.20,0.30",
        ".1 to .35 by .1",
        "0,1 TO 0,3 by 0,1",
    ],
)
def test_quantiles_are_read_as_people_write_them(text):
    assert parse_taus(text) == (0.1, 0.2, 0.3)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "0",
        "1",
        "50",
        "nan",
        "-0.5",
        "0.9 to 0.1 by 0.1",
        "0.1 to 0.9 by 0.0",
        "0.1 to 0.9 by 0.000000000001",
    ],
)
def test_other_text_is_refused(text):
    with pytest.raises(ValueError, match="such as"):
        parse_taus(text)


def test_the_fan_bends_with_a_square_and_holds_other_terms_at_their_means():
    design = build_design(edited("stackloss", lambda spec: terms.with_squares(spec, [Factor("AIRFLOW")])))
    found = quantiles_request(design, (0.5,), DEFAULTS).work(Driver())
    fan, (a, X) = fan_along(found, 1), (found.fits.points[0], design.problem.X)

    def line(x):
        return a[0] + a[1] * x + a[4] * x**2 + X[:, 1:3].mean(axis=0) @ a[2:4]

    assert len(fan.curve_x) > 2 and fan.curves[0] == pytest.approx(line(fan.curve_x))
    assert fan.y - line(fan.x) == pytest.approx(design.problem.residuals(a), abs=1e-9)
