"""A run's name says what sets it apart."""

from dataclasses import replace

import pytest

from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.run_titles import Titled, factored, run_titles
from ralg_gui.model.spec import Term
from ralg_gui.tables.editing import with_cell
from solvers import Criterion, Nodal, RAlgorithm
from solvers.functions import ConvexFunction
from tests.analyst import with_table

CRIME = examples()["statecrime"].load()


def model(**changes):
    return replace(CRIME, spec=replace(CRIME.spec, **changes))


def terms(*names):
    return model(terms=tuple(map(Term.of, names)))


def titles(*documents):
    documents = [each if isinstance(each, Document) else Document(each, Nodal()) for each in documents]
    return run_titles([Titled(each, each.method) for each in documents])


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([], ["Nodal descent"]),
        ([model(criterion=Criterion(tau=0.9))], ["LAD", "Quantile 0.9"]),
        ([terms("hs_grad", "poverty", "single")], ["LAD with urban", "LAD without urban"]),
        ([terms("poverty"), terms()], ["LAD on 4 terms", "LAD on poverty", "LAD on 0 terms"]),
        (
            [model(weights="urban"), model(intercept=False)],
            ["LAD", "LAD weighted by urban", "LAD with no intercept"],
        ),
        (
            [replace(CRIME, dataset=replace(CRIME.dataset, excluded=frozenset({8})))],
            ["LAD on all rows", "LAD without District of Columbia"],
        ),
        (
            [with_table(CRIME, with_cell, 3, "poverty", "9")],
            ["LAD in version 1 of the data", "LAD in version 2 of the data"],
        ),
        ([Document(CRIME, Nodal(), (1.0, 2, 3, 4, 5))], ["Nodal descent", "Nodal descent, from (1, 2, …)"]),
        (
            [Document(CRIME, RAlgorithm(alpha=each, q1=0.9)) for each in (2.0, 3.0)],
            ["Nodal descent", "Shor's r-algorithm, α = 2", "Shor's r-algorithm, α = 3"],
        ),
        (
            [Document(CRIME, RAlgorithm.published()), model(criterion=Criterion(p=2))],
            ["LAD · Nodal descent", "LAD · Shor's r-algorithm (published)", "Least squares"],
        ),
        ([ConvexFunction("shor")], ["LAD", "Shor's function"]),
        ([CRIME], ["Nodal descent", "Nodal descent (2)"]),
    ],
)
def test_each_name_has_only_what_differs(others, expected):
    assert titles(CRIME, *others) == expected


def test_a_legend_says_once_what_all_its_names_begin_with():
    assert factored(["LAD · A, α = 2", "LAD · A, α = 2.5"]) == ("LAD · A", ["α = 2", "α = 2.5"])
    assert factored(["A, from (1, 2)", "A, from (1, 3)"]) == ("A", ["from (1, 2)", "from (1, 3)"])
    assert factored(["A", "A, α = 3"]) == ("", ["A", "A, α = 3"])
    assert factored(["LAD · A"]) == ("", ["LAD · A"])
