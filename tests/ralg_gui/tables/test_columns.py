"""Spellings of numbers, dates and categories."""

import datetime
import random

import numpy as np
import pytest

from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import Pasted, read_table
from ralg_gui.tables.table import Kind


def read(*cells, name="x", **options):
    text = f"n;{name}\n" + "".join(f"{row};{cell}\n" for row, cell in enumerate(cells))
    imported = read_table(Pasted(text), ImportOptions(**options))
    return imported.table[name], imported.notes


def texts(*cells, **options):
    column, _ = read(*cells, **options)
    return [column.text(row) for row in range(len(cells))]


@pytest.mark.parametrize(
    "cell",
    [
        "-1234.5",
        "−1234,5",
        "-1,234.50",
        "-1.234,5",
        "-1 234,5",
        "-1\xa0234,5",
        "-1\u202f234.5",
        "-1’234.5",
        "(1,234.5)",
        "1234.5-",
        "-$1,234.50",
        "$-1234.5",
        "$(1,234.50)",
        "-1.234,50 €",
        "-1 234,5 грн",
        "-1.2345E+3",
        "-1,2345e3",
        "－１２３４．５",
        "-123450%",
        "'-1234.5",
    ],
)
def test_spellings_of_one_number(cell):
    assert read(cell)[0].values.tolist() == [-1234.5]


@pytest.mark.parametrize(
    "cell",
    [
        "1,5",
        "12,34.5",
        "1 2",
        "0,123",
        "1.2.3",
        "--1",
        "(1",
        "1e999",
        "inf",
        "-Infinity",
        "2²",
        "1_0",
        "5%",
        "0x1",
    ],
)
def test_what_is_no_number_is_unreadable(cell):
    column, notes = read("1.5", cell, "2.5")
    assert (column.kind, column.unreadable) == (Kind.NUMBER, {1: cell})
    assert np.isnan(column.values[1])
    assert "row 3" in notes[-1]


def test_numbers_are_correctly_rounded_in_every_spelling():
    generator = random.Random(0)
    numbers = [generator.uniform(-1, 1) * 10 ** generator.randint(0, 9) for _ in range(500)]
    german = str.maketrans(".,", ",.")
    for spell in (repr, "{:,}".format, "{:.17e}".format, lambda number: f"{number:,}".translate(german)):
        assert read(*map(spell, numbers))[0].values.tolist() == numbers
    assert read("0.07%", "1.1%")[0].values.tolist() == [0.0007, 0.011]


def test_other_cells_settle_the_decimal_mark():
    assert texts("1,234", "0,125") == ["1.234", "0.125"]
    assert texts("1,234", "12,34,567") == ["1234", "1234567"]
    table = read_table(Pasted("x;y;z\n1.234;2,5;3\n2.000;3,5;4\n")).table
    assert table["x"].values.tolist() == [1234, 2000]
    table = read_table(Pasted("x;y\n1.5;2,5\n2.25;3,5\n")).table
    assert [column.values.tolist() for column in table.columns] == [[1.5, 2.25], [2.5, 3.5]]


def test_another_currency_is_unreadable():
    assert read("$1", "$2", "3", "€4")[0].unreadable == {3: "€4"}


def test_missing_codes():
    assert texts("1.5", "-999.0", "-999", "lost", missing=("-999", "Lost")) == ["1.5", "", "", ""]
    assert texts("1,5", "-99,9", missing=("-99.9",)) == ["1.5", ""]
    assert texts("a", "a", "?!", "a", missing=("?!",)) == ["a", "a", "", "a"]


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%Y/%m/%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%Y",
        "%d/%m/%y",
        "%d-%b-%y",
        "%B %d, %Y",
        "%a, %d %b %Y",
    ],
)
def test_one_format_for_all_dates(form):
    days = [datetime.date(2021, 2, day) for day in range(5, 21)]
    column, _ = read(*(day.strftime(form) for day in days))
    assert column.kind is Kind.DATE
    assert column.values.tolist() == [(day - datetime.date(1970, 1, 1)).days for day in days]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("01.02.2021", "2021-02-01"),
        ("5 лютого 2021 р.", "2021-02-05"),
        ("5. März 2021", "2021-03-05"),
        ("2021-02-05T23:30:00-01:30", "2021-02-06 01:00:00"),
        ("2/25/2021 12:05 AM", "2021-02-25 00:05:00"),
        ("2021-03", "2021-03-01"),
        ("2021Q3", "2021-07-01"),
    ],
)
def test_spellings_of_dates(cell, expected):
    assert texts(cell) == [expected]


def test_a_day_that_does_not_exist_is_unreadable():
    assert read("2021-02-28", "2021-02-29", "2020-02-29")[0].unreadable == {1: "2021-02-29"}


def test_a_spreadsheets_day_numbers_are_dates_only_under_that_name():
    assert texts("45292", "45293.5", name="Order date") == ["2024-01-01", "2024-01-02 12:00:00"]
    assert texts("45292", "45293.5", name="income") == ["45292", "45293.5"]


def test_categories_are_sorted_and_slips_of_case_are_merged():
    column, notes = read("south", "north", "North.", " north ", "NA", "south", "East", "East")
    assert (column.kind, column.levels) == (Kind.CATEGORY, ("East", "north", "south"))
    np.testing.assert_array_equal(column.values, [2, 1, 1, 1, np.nan, 2, 0, 0])
    assert "“North.” as “north”" in notes[0]


def test_codes_that_only_look_like_slips():
    assert read(*["AA", "Aa", "aa"] * 2)[0].levels == ("AA", "Aa", "aa")
    assert read(*["EU", "NA", "APAC"] * 2)[0].levels == ("APAC", "EU", "NA")
    assert read(*["none", "low", "high"] * 2)[0].levels == ("high", "low", "none")
    assert read(*["none", "low", "none", "none"] * 2)[0].kind is Kind.CATEGORY
    assert read(*["é", "e\u0301"] * 2)[0].levels == ("é",)


def test_kinds_can_be_given():
    assert read("10", "9", "010", kinds=(("x", Kind.CATEGORY), ("gone", Kind.DATE)))[0].levels == (
        "9",
        "010",
        "10",
    )
    assert texts("20240131", kinds=(("x", Kind.DATE),)) == ["2024-01-31"]
    assert read("a", "b", "1", kinds=(("x", Kind.NUMBER),))[0].unreadable == {0: "a", 1: "b"}


def test_a_column_that_turns_out_to_be_text_keeps_its_spelling():
    assert texts(*["007"] * 3000, *["A7"] * 4000)[0] == "007"
