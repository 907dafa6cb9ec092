import pytest

from tests.analyst import generate_by_dialog
from tests.oracles import highs_minimum
from tests.user import mark


def test_windows_over_long_data(user):
    generate_by_dialog(user, rows="6,000")
    page = user.page("Windows")
    user.type(page.form.fields["step"], "1000")
    grid, problem = page.table.grid, user.session.design.problem
    assert (list(grid.columns[0][:2]), list(grid.columns[1][:2])) == ([1, 1001], [500, 1500])
    assert grid.columns[4][1] == pytest.approx(highs_minimum(problem.X[1000:1500], problem.y[1000:1500]))
    assert page.banner.text.startswith("6 windows of 500 rows. Mean coefficients")
    assert mark(page.plots[1], "mean").y == pytest.approx(grid.columns[3].mean())
    user.type(page.form.fields["count"], "50")
    assert "hold only 6" in page.banner.text
