import numpy as np
import pytest

from ralg_gui.features.compare.analysis import comparison_request, estimate
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.run import perform
from ralg_gui.model.spec import Factor, Spec, Term, Transform
from ralg_gui.tables.editing import with_cell
from ralg_gui.tables.table import Table
from solvers.driver import Driver
from tests.analyst import (
    edited,
    rows,
    with_table,
)


def test_compare_says_when_runs_differ_in_rows_or_response_or_are_not_proved(user):
    user.command("Engel")
    page = user.page("Compare")
    assert page.banner.text.startswith("Nothing to compare yet.")
    user.command("Run")
    user.session.exclude({0})
    user.choose(user.sidebar.data.response, "income")
    user.command("One iteration")
    user.command("Stop")
    assert rows(page.table)["Proved optimal"] == ["yes", "no"]
    notes = " ".join(page.table.grid.notes)
    for words in (
        "different rows (235 and 234",
        "responses, “foodexp” and “income”",
        ", without row 2: ",
    ):
        assert words in page.banner.text and words in notes


def test_runs_on_edited_cells_are_not_called_comparable():
    regression = edited("engel")
    subjects = regression, with_table(regression, with_cell, 3, "income", "900")
    runs = [perform(Document(subject), Driver()) for subject in subjects]
    assert comparison_request(runs).work(Driver()).cautions == [
        "The runs used different data: cells changed between them."
    ]


def test_columns_named_like_other_coefficients_keep_their_own_rows():
    x = np.arange(1.0, 9)
    columns = {"Intercept": x % 3, "log(x)": x % 2, "x": x, "y": 5 + 2 * (x % 3) + 7 * (x % 2) - np.log(x)}
    spec = Spec(Factor("y"), (Term.of("Intercept"), Term.of("log(x)"), Term.of("x", Transform.LOG)))
    run = perform(Document(Regression(Dataset("", Table.of_numbers(columns)), spec)), Driver())
    comparison = comparison_request([run]).work(Driver())
    estimates = {term: estimate(comparison.compared[0], term, "point") for term in comparison.terms}
    assert estimates == pytest.approx(
        {"Intercept": 5, "Intercept (column)": 2, "log(x) (column)": 7, "log(x)": -1}
    )
