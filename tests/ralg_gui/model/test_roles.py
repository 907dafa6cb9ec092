"""What a first model makes of the columns."""

import numpy as np
import pandas as pd
import pytest

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.spec import default_spec
from ralg_gui.tables.reading import Pasted, read_table
from tests.oracles import DATA

N = 24
RANDOM = np.random.default_rng(1)
COUNT = np.arange(1, N + 1)


def real(low=0, high=10):
    return RANDOM.uniform(low, high, N).round(2)


def whole(low, high):
    return RANDOM.integers(low, high + 1, N)


def unique(low, high):
    return RANDOM.choice(np.arange(low, high), N, replace=False)


def cycle(*values):
    return np.resize(values, N)


def blocks(*values):
    return np.repeat(values, N // len(values))


def days(steps):
    return (np.datetime64("2024-01-01") + steps).astype(str)


def first_model(columns):
    source = Pasted(columns if isinstance(columns, str) else pd.DataFrame(columns).to_csv(index=False))
    dataset = Dataset.of(source, read_table(source))
    return Regression(dataset, default_spec(dataset.table))


def roles(columns):
    spec = first_model(columns).spec
    return spec.response.column, [term.name for term in spec.terms], spec.time, spec.group


ORDINARY = [
    {"x": COUNT, "y": real()},
    {"X": COUNT - 1, "Z": real()},
    {"n": unique(10, 900), "seconds": real()},
    {"dose": blocks(1, 2, 3, 4), "replicate": cycle(1, 2, 3, 4, 5, 6), "growth": real()},
    {"age": COUNT + 17, "height": real(150, 190)},
    {"years": unique(0, 40), "salary": unique(30_000, 90_000)},
    {"year_built": unique(1900, 2020), "rooms": whole(1, 6), "price": unique(10**5, 10**6)},
    {"year": whole(2015, 2020), "mileage": unique(1000, 99_000), "make": cycle("a", "b"), "price": real()},
    {"km": real(), "time": unique(1200, 4000)},
    {"age": whole(20, 60), "km": real(), "time": unique(1200, 4000)},
    {"time": real(), "temperature": real()},
    {"time": whole(1, 9), "status": whole(0, 1), "age": unique(20, 90)},
    {"index": real(90, 110), "rate": real()},
    {"price index": unique(90, 190), "sales": real()},
    {"NO": whole(1, 9), "ozone": real()},
    {"acid": unique(1, 99), "paid": unique(1, 99), "lipid": unique(1, 99), "taste": real()},
    {"ID": real(), "OD": real(), "strength": real()},
    {"lines of code": unique(10, 9000), "bugs": whole(0, 9)},
    {"number of children": whole(0, 4), "spending": real()},
    {"atomic number": COUNT, "mass": real()},
    {"year": blocks(2020, 2021), "mon": cycle(*range(1, 13)), "rain": real()},
    {
        "Jahr": blocks(2020, 2021, 2022, 2023),
        "Name": cycle("Januar", "März", "Mai", "Juli", "Sept.", "Dez"),
        "v": real(),
    },
    {"year": blocks(*range(2018, 2024)), "q": cycle(1, 2, 3, 4), "gdp": real()},
    {"hour": np.roll(COUNT - 1, 5), "load": real()},
    {"rate": real(), "index": unique(100, 400)},
    {"ID (mm)": unique(5, 90), "Madrid": unique(5, 900), "flow": real()},
    {"hospital": cycle(0, 0, 1, 0, 3, 2), "visits": whole(0, 9)},
    {"rank": COUNT, "population": unique(10**4, 10**7)},
    {"student": whole(0, 1), "balance": real(), "income": real()},
    {"school": whole(8, 18), "wage": real()},
    {"household": whole(1, 6), "lot": unique(300, 900), "rent": real()},
    {"born": days(-unique(5000, 20_000)), "weight": real(), "pulse": whole(55, 95)},
    {"date": days(whole(0, 7)), "items": whole(1, 5), "paid": unique(5, 500), "tip": real()},
    {"year": blocks(2020, 2021), "month": cycle(*range(1, 13)), "rain": real()},
    {"year": blocks(*range(2018, 2024)), "when": cycle("Q1", "Q2", "Q3", "Q4"), "gdp": real()},
    {"response time": unique(200, 900), "target size": real(), "errors": whole(0, 5)},
    {"name": [f"person {k}" for k in COUNT], "hours": whole(1, 40), "score": whole(0, 100)},
    {"day": cycle("Mon", "Tue", "Wed"), "bill": real(), "size": whole(1, 6)},
    {"order": cycle(1, 2), "period": cycle(1, 1, 2, 2), "score": real()},
    "1,2.5\n2,4.5\n3,6.25\n4,8\n5,9.5\n",
    *(
        (DATA / "reference" / f"{name}.csv").read_text()
        for name in ("engel", "stackloss", "statecrime", "anes96", "strikes")
    ),
]


@pytest.mark.parametrize(
    "columns", ORDINARY, ids=lambda each: "-".join(each) if isinstance(each, dict) else each[:20]
)
def test_in_an_ordinary_table_it_finds_nothing(columns):
    regression = first_model(columns)
    *others, last = [each.name for each in regression.dataset.table.columns if each.kind == "number"]
    assert roles(columns) == (last, others, None, None)
    assert build_design(regression).notes == ()


@pytest.mark.parametrize(
    "name",
    ["", "Unnamed: 0", "...1", "id", "ID", "PatientID", "userid", "hhid", "customer_no", "Subject", "No.",
     "#", "Obs", "rownames", "index", "postal code", "ZIP", "Order Number", "Roll No", "№"],
)  # fmt: skip
def test_an_identifier_is_known_by_its_name(name):
    first, last = {name: unique(1, 900)}, {name: unique(1, 30)}
    assert roles(first | {"a": real(), "b": real()}) == ("b", ["a"], None, None)
    if name.strip(".1"):
        assert roles({"a": real(), "b": real()} | last) == ("b", ["a"], None, None)
    assert "Not in the model" in build_design(first_model(first | {"b": real()})).notes[0]


@pytest.mark.parametrize("name", ["y", "Y", "Outcome", "target", "response (mm)"])
def test_a_column_named_like_a_response_is_the_response(name):
    assert roles({"a": real(), name: real(), "b": real()})[:2] == (name, ["a", "b"])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Year": 2024 - COUNT, "gdp": real()}, ("gdp", ["Year"], "Year", None)),
        ({"gdp": real(), "year": 1990 + COUNT}, ("gdp", ["year"], "year", None)),
        ({"t": COUNT, "v": real()}, ("v", ["t"], "t", None)),
        ({"month": [f"{k:02}" for k in COUNT], "v": real()}, ("v", ["month"], "month", None)),
        ({"when": days(unique(0, 99)), "v": real()}, ("v", [], "when", None)),
        ({"DATE": 20240100 + COUNT, "v": real()}, ("v", [], "DATE", None)),
        (
            {"v": real(), "firm": blocks(7, 9, 20), "year": cycle(*range(2000, 2008))},
            ("v", ["year"], "year", "firm"),
        ),
        (
            {
                "weight": real(),
                "Time": cycle(0, 2, 4, 5),
                "Chick": blocks(*range(1, 7)),
                "Diet": blocks(1, 2),
            },
            ("weight", ["Time", "Diet"], "Time", "Chick"),
        ),
        (
            {"dose": blocks(10, 20, 40), "day": cycle(*range(8)), "growth": real()},
            ("growth", ["dose", "day"], "day", "dose"),
        ),
        (
            {
                "cost": unique(1, 900),
                "date": days(cycle(0, 1, 2)),
                "shop": blocks(*"abcdefgh"),
                "sold": real(),
            },
            ("sold", ["cost"], "date", "shop"),
        ),
    ],
)
def test_time_and_group_are_found_where_they_identify_the_rows(columns, expected):
    assert roles(columns) == expected
    assert roles(pd.DataFrame(columns).sample(frac=1, random_state=0).to_csv(index=False)) == expected


def test_a_group_of_more_members_than_a_category_has():
    firms = [f"f{k}" for k in range(6000)]
    assert roles({"name": firms * 2, "year": np.repeat([2020, 2021], 6000), "v": 0.5})[2:] == ("year", "name")


@pytest.mark.parametrize(
    ("name", "cells", "said"),
    [
        (
            "rent",
            [f"{k} to {k + 5}" for k in COUNT],
            "“rent” is not in the model: it is read as text, since “1 to 6”",
        ),
        ("w", [f"{k}.5" if k % 3 == 0 else "pending" for k in COUNT], "since “pending”"),
        ("w", [f"approx. {k}.5" for k in COUNT], "since “approx. 1.5”"),
        ("ratio", cycle("#DIV/0!"), "“ratio” is not in the model: all its cells are empty or missing"),
        ("outcome", cycle("died", "lived"), "“outcome” is not the response"),
    ],
)
def test_a_column_that_could_not_be_read_is_named_beside_the_result(name, cells, said):
    assert said in build_design(first_model({"a": real(), "b": real(), name: cells})).notes[0]
