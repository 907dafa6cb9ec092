"""Spellings of numbers, dates and categories."""

import datetime
import random

import numpy as np
import pytest

from ralg_gui.tables.errors import AmbiguousFile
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
    assert read(*["Ca", "Ca", "Ｃａ", "Mg"] * 2)[0].levels == ("Ca", "Mg")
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


@pytest.mark.parametrize(
    ("cells", "unit"),
    [
        (["12 kg", "7.5kg", "3 Kg", "4"], "kg"),
        (["12 °C", "7.5°C", "3 °C", "4 °C"], "°C"),
        (["12 m²", "7.5 m²", "3 m²", "4 m²"], "m²"),
        (["12 days", "7.5 days", "3 days", "4 day"], "days"),
        (["$12/h", "$7.5/h", "$3/h", "$4/h"], "$/h"),
        (["12 p", "7.5 bep", "3", "4 e"], ""),
        (["12 s", "7.5 p", "3", "4 s"], ""),
        (["12 s", "7.5 p", "3 b", "4 s"], ""),
        (["12*", "7.5**", "3 (p)", "4[e]"], ""),
        *(
            ([f"{sign}12", f"{sign}7.5", f"{sign}3", f"{sign}4"], sign)
            for sign in ("Ј", "Â£", "â‚¬", "Ђ", "?", "₿")
        ),
    ],
)
def test_numbers_with_a_unit_or_a_flag(cells, unit):
    column, _ = read(*cells)
    assert (column.values.tolist(), column.unit) == ([12, 7.5, 3, 4], unit)


@pytest.mark.parametrize(
    "cells",
    [
        ["12 kg", "13 kg", "30 lb"],
        ["5k", "12k", "800"],
        ["5 s", "7 s", "2 min"],
        ["12", "13", "30 lb"],
        ["1 MW", "2 MW", "3 mW"],
        ["1 MB", "2 MB", "3 Mb"],
        ["1 mm", "2 mm", "3 mM"],
        ["1.5 cr", "2.5 cr", "3 dr"],
    ],
)
def test_a_second_unit_is_reported(cells):
    column, notes = read(*cells)
    assert column.unreadable == {2: cells[2]} and cells[2] in notes[-1]


def test_flagged_numbers_can_be_left_out():
    assert read("1.5", "2 p", ": c", units="missing")[0].unreadable == {1: "2 p"}


@pytest.mark.parametrize(
    "levels",
    [
        ["1st", "2nd", "4th", "5th"],
        ["5A", "5B", "6A", "6B"],
        ["1 Yes", "2 No"],
        ["placebo", "10 mg", "20 mg"],
        ["5 Jan", "6 Jan", "7 Feb"],
        ["9 AM", "10 AM"],
        ["1970s", "1980s"],
        ["3G", "4G", "5G"],
        ["08:00:00", "08:20:00", "08:40:00", "09:00:00"],
        ["BB", "Bb", "bb", "other"],
        ["EU", "NA"],
        ["<25", ">35", "<35"],
        ["2010-11", "2011-12"],
        ["2010/11", "2011/12", "2012/13"],
        ["00501", "02134", "90210"],
        ["AABB", "AaBb", "aabb"],
        ["AABB", "aabb"],
        ["+", "-", "+/-"],
        ["Ca", "Na"],
    ],
    ids=" ".join,
)
def test_levels_that_look_like_something_else(levels):
    column, _ = read(*levels * 3)
    assert (column.kind, set(column.levels)) == (Kind.CATEGORY, set(levels))


def test_categories_as_written_or_without_case():
    cells = ["north", "North", "AaBb", "aabb", "NA", "-"] * 2
    assert [len(read(*cells, levels=each)[0].levels) for each in ("exact", None, "caseless")] == [6, 3, 2]
    assert "“NA” as missing" in read(*cells)[1][0]


def test_a_stray_leading_zero_is_no_code():
    assert texts("5", "07", "12") == ["5", "7", "12"]
    assert read("07", *range(10, 40))[0].kind is Kind.NUMBER
    assert texts("01.5", "02.5") == ["1.5", "2.5"]


def test_leading_zeros_far_down_a_large_file():
    codes = [f"{code:05}" for code in range(99_999, 0, -1)]
    assert texts(*codes[:95_000], *codes[:5000])[94_999] == "05000"


@pytest.mark.parametrize(
    ("cells", "seconds"),
    [
        (["0:32:00", "26:00:01.5", "58:12"], [1920, 93_601.5, 3492]),
        (["1 day, 0:00:05", "0 days 00:32:00", "-1 day, 23:00:00", "-0:05:00"], [86_405, 1920, -3600, -300]),
        (["1h 5m", "45 min", "2 h 0 min 3 s", "PT1M30S"], [3900, 2700, 7203, 90]),
        (["1:02.35", "0:59,5"], [62.35, 59.5]),
    ],
)
def test_durations_are_seconds(cells, seconds):
    column, notes = read(*cells)
    assert column.values.tolist() == pytest.approx(seconds) and "in seconds" in notes[0]


def test_one_colon_is_a_question_only_where_it_may_be_fitted():
    with pytest.raises(AmbiguousFile, match="“12:30” in row 2"):
        read("12:30", "9:05")
    with pytest.raises(AmbiguousFile, match="hours and minutes"):
        read("37:30", "40:00")
    assert [texts("12:30", "9:05", durations=each)[0] for each in ("h:mm", "m:ss")] == ["45000", "750"]
    assert read_table(Pasted("at,y\n12:30,1\n13:00,2\n")).table["at"].kind is Kind.LABEL


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024/03/01 1:05:09 AM GMT+2", "2024-02-29 23:05:09"),
        ("2024/03/01 1:05:09 PM GMT-5:30", "2024-03-01 18:35:09"),
        ("2024/03/01 1:05:09 PM EST", "2024-03-01 13:05:09"),
    ],
)
def test_time_zones(cell, expected):
    assert texts(cell) == [expected]


def test_digits_are_dates_only_under_such_a_name():
    assert texts("20240131", "20240201", name="DATE") == ["2024-01-31", "2024-02-01"]
    assert texts("202312", "202401", name="month") == ["2023-12-01", "2024-01-01"]
    assert texts("202312", "202401", name="price") == ["202312", "202401"]
    assert texts("202313", "202401", name="month") == ["202313", "202401"]


def test_a_two_digit_year_in_the_future_is_a_question():
    with pytest.raises(AmbiguousFile, match="1968-03-13 or 2068-03-13"):
        read("13/03/68", "14/03/05")
    assert texts("13/03/68", "14/03/05", century="1930") == ["1968-03-13", "2005-03-14"]
    assert texts("13/03/99", "14/03/05", "2068-01-01") == ["1999-03-13", "2005-03-14", "2068-01-01"]


@pytest.mark.parametrize(
    "codes",
    [["-9999"], ["-99.99"], ["999"], ["9999.9"], ["-9999", "-8888"], ["-9", "-9"], ["-999.9", "-99.99"]],
    ids=" ".join,
)
def test_a_far_off_number_of_nines_is_a_question(codes):
    cells = [*map(str, range(1, 13)), *codes]
    with pytest.raises(AmbiguousFile, match="in row 14"):
        read(*cells)
    assert texts(*cells, sentinels="missing") == cells[:12] + [""] * len(codes)
    assert texts(*cells, sentinels="keep") == cells


@pytest.mark.parametrize(
    "numbers",
    [range(100), range(-99, 50), [9.99, 19.99, 49.99, 99.99] * 5, [-9, *range(12)], [*range(12), 80, 85, 99]],
)
def test_nines_among_their_like_are_numbers(numbers):
    assert read(*numbers)[0].values.tolist() == list(numbers)
