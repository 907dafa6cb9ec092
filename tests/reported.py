"""The files in data/reported, each with its right result, from R quantreg."""

from typing import NamedTuple

import pytest

from tests.oracles import DATA

REPORTED = DATA / "reported"
BASE = {"coef": [2.076269, 2.947761], "objective": 17.84851, "rows": 24}
THREE_LEVELS = {"objective": 15.882, "rows": 24, "size": 4}


class Case(NamedTuple):
    file: str
    right: dict
    x: list | None = None  # the predictors, unless they are the first model's
    y: str | None = None
    lag: str | None = None  # the column of which to add one lag
    answer: tuple | None = None  # the option that it asks for, and the choice


CASES = [
    *(
        Case(name, BASE)
        for name in (
            *("pandas-index-sorted.csv", "writecsv.csv", "id-last.csv", "zip.csv", "data-prefix.dat"),
            *("subtotal.csv", "hiddencol.xlsx", "pound-1252.csv"),
            *("base.csv.gz", "base.zip", "base.dta", "nul-tail.csv"),
        )
    ),
    Case("years-down.csv", {"slope": 1.05148}, [], lag="gdp"),
    Case("panel-by-year.csv", {"slope": 1.049447, "rows": 30}, [], lag="sales"),
    Case("hash-shift.txt", {"slope": 1.907409}, ["decimal"], "monthly"),
    Case("hash-names.txt", {"slope": 1.907409}, ["decimal date"], "monthly average"),
    Case("qualtrics.csv", BASE | {"response": "Q3"}, ["Q1"]),
    Case("filtered.xlsx", {"slope": 3.067742, "objective": 7.942258}, answer=("hidden_rows", "skip")),
    Case("merged-dose.xlsx", {"slope": 0.495, "objective": 14.12}),
    Case("merged-groups.xlsx", {"slope": 2.957143, "objective": 17.25571}, ["x", "plot"]),
    Case("merged-header.xlsx", BASE, ["Before weight"], "After weight"),
    Case("eurostat.tsv", {"slope": 2.937143, "rows": 23}),
    Case("eurostat-most.tsv", BASE | {"response": "2023"}, ["2022"]),
    Case("race.csv", {"response": "time", "rows": 24, "size": 3}),
    Case("duration.xlsx", {"response": "time", "slope": 360 * 2.947761}),
    Case("sentinel.csv", {"slope": 2.937143, "rows": 22}, answer=("sentinels", "missing")),
    Case("dob.csv", {"slope": 0.002739726}, ["born"], answer=("century", "1900")),
    Case("forms.csv", {"rows": 24, "size": 2}, ["Timestamp"]),
    Case("genotype.csv", THREE_LEVELS, ["x", "genotype"]),
    Case("plusminus.csv", {"objective": 17.6728, "rows": 24}, ["x", "receptor"]),
    Case("sodium.csv", THREE_LEVELS, ["x", "salt"]),
    Case("season.csv", THREE_LEVELS, ["x", "season"]),
]
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.file)


def assert_right(case, response, coef, objective, rows):
    found = {"response": response, "coef": list(coef), "slope": coef[1], "size": len(coef)}
    found |= {"objective": objective, "rows": rows}
    for key, value in case.right.items():
        assert found[key] == (value if key == "response" else pytest.approx(value, rel=1e-6)), key
