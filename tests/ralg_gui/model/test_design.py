from dataclasses import replace

import numpy as np
import pytest

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.spec import Factor, Spec, Term, Transform, default_spec
from ralg_gui.tables.options import Pasted
from ralg_gui.tables.reading import read_table
from solvers.criterion import Criterion

PANEL = "g,x,w,y\nb,1,1,2\na,2,1,3\nc,3,2,5\na,4,1,4\nb,5,1,9\nc,6,1,7\na,7,1,8\nb,8,1,6\n"
Y = Factor("y")


def dataset(text, **changes):
    return replace(Dataset.of(Pasted(text), read_table(Pasted(text))), **changes)


def design(text, *terms, excluded=(), **spec):
    return build_design(Regression(dataset(text, excluded=frozenset(excluded)), Spec(Y, terms, **spec)))


def test_default_model_is_the_last_number_on_the_other_numbers():
    assert default_spec(dataset(PANEL).table, weights="w") == Spec(Y, (Term.of("x"),), weights="w")


def test_empty_column_is_not_in_the_default_model():
    assert default_spec(dataset("x,y,remarks\n1,2,\n2,5,\n").table) == Spec(Y, (Term.of("x"),))


def test_column_of_ones_is_the_intercept():
    table = dataset("one,x,y\n1,2,3\n1,3,5\n").table
    assert default_spec(table).terms == (Term.of("x"),)
    assert default_spec(table, intercept=False).terms == (Term.of("one"), Term.of("x"))


def test_category_is_indicators_from_the_chosen_base():
    made = design(PANEL, Term.of("g"), bases=(("g", "b"),))
    assert made.names == ["Intercept", "g: a", "g: c"]
    assert made.problem.X[:3].tolist() == [[0, 0], [1, 0], [0, 1]]


def test_category_keeps_every_level_when_nothing_stands_in_for_its_base():
    slope_by_group = Term((Factor("g"), Factor("x")))
    assert design(PANEL, Term.of("g"), intercept=False).names == ["g: a", "g: b", "g: c"]
    assert design(PANEL, slope_by_group).names == ["Intercept", "g: a × x", "g: b × x", "g: c × x"]
    with_slope = design(PANEL, Term.of("x"), slope_by_group)
    assert with_slope.names == ["Intercept", "x", "g: b × x", "g: c × x"]
    assert with_slope.problem.X[4].tolist() == [5, 5, 0]


def test_level_whose_rows_are_all_excluded_gets_no_column():
    assert design(PANEL, Term.of("g"), excluded={2, 5}).names == ["Intercept", "g: b"]


def test_transforms():
    made = design(PANEL, Term.of("x", Transform.LOG), Term.of("x", Transform.SQUARE))
    assert made.names[1:] == ["log(x)", "x²"]
    assert made.problem.X[2].tolist() == [np.log(3), 9]


@pytest.mark.parametrize(
    ("text", "terms", "spec", "message"),
    [
        ("x,y\n1,1\n0,2\n", [Term.of("x", Transform.LOG)], {}, r"log\(x\) is undefined in row 3"),
        ("x,y\n1,1\n-2,2\n", [], {"weights": "x"}, "is −2 in row 3"),
        ("x,y\n1,1\n2,2\n", [Term.of("y")], {}, "is the response"),
        ("x,y\n1,1\n2,2\n", [Term.of("z")], {}, "no column “z”"),
        ("n,y\nAnn,1\nBo,2\nCy,3\n", [Term.of("n")], {}, "holds labels"),
        (PANEL, [Term.of("g", Transform.SQUARE)], {}, "needs a column of numbers"),
        ("x,y\n1,1\n2,2\n", [Term.of("y", lag=2)], {}, "No row can be used"),
    ],
)
def test_bad_model_names_its_cause(text, terms, spec, message):
    with pytest.raises(ValueError, match=message):
        design(text, *terms, **spec)


def test_every_row_left_out_has_its_reason():
    made = design("x,y\n1,1\nNA,2\n3,<0.05\n4,4\n5,5\n6,7\n", Term.of("x"), excluded={3})
    reasons = [made.row_mask.reason(row) for row in made.row_mask.left_out]
    assert reasons == ["“x” is missing", "“y” is unreadable: <0.05", "excluded by you"]
    assert made.rows.tolist() == [0, 4, 5]


@pytest.mark.parametrize(("gap", "excluded"), [("3,NA\n", ()), ("3,30\n", {2}), ("\n", ())])
def test_lag_never_bridges_a_missing_excluded_or_empty_row(gap, excluded):
    made = design(f"t,y\n1,10\n2,20\n{gap}4,40\n5,50\n", Term.of("y", lag=1), excluded=excluded)
    assert list(zip(made.problem.X[:, 0], made.problem.y, strict=True)) == [(10, 20), (40, 50)]
    assert all(made.row_mask.reason(row) for row in made.row_mask.left_out)


def test_lag_looks_back_in_time_when_the_newest_row_comes_first():
    made = design("d,y\n2020-01-03,3\n2020-01-02,2\n2020-01-01,1\n", Term.of("y", lag=1))
    assert (made.problem.X[:, 0].tolist(), made.problem.y.tolist()) == ([1, 2], [2, 3])


def test_lag_over_skipped_dates_says_so():
    made = design("d,y\n2020-01-01,1\n2020-01-02,2\n2020-01-03,4\n2020-01-09,3\n", Term.of("y", lag=1))
    assert "first at row 5" in made.notes[0]


def test_new_criterion_shares_the_arrays():
    first = design(PANEL, Term.of("x"))
    second = build_design(Regression(first.dataset, replace(first.spec, criterion=Criterion(p=2))), first)
    assert second.problem.X is first.problem.X and second.problem.criterion.p == 2
