import numpy as np
import pytest

from ralg_gui.tables.editing import with_cell, with_kind, with_row_added
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.reading import Pasted, read_table
from ralg_gui.tables.table import Kind, Table
from solvers.driver import Cancelled, Driver


@pytest.fixture
def table():
    return read_table(
        Pasted(
            "name,group,day,x\nAnn,north,2021-01-01,10\nBob,south,2021-01-02,oops\n"
            "Cy,north,2021-01-03,9\nDi,north,2021-01-04,1.234\n"
        )
    ).table


def texts(column):
    return [column.text(row) for row in range(len(column.values))]


@pytest.mark.parametrize(
    ("column", "typed", "shown"),
    [
        ("x", "1,5", "1.5"),
        ("x", " 1.234 ", "1.234"),
        ("x", "−1 234,5", "-1234.5"),
        ("x", "n/a", ""),
        ("day", "31.01.2024", "2024-01-31"),
        ("day", "1/31/24 8:30", "2024-01-31 08:30:00"),
        ("group", "NORTH", "north"),
        ("group", "", ""),
        ("name", "=1+1", "=1+1"),
        ("name", "", ""),
    ],
)
def test_a_typed_cell_changes_only_itself(table, column, typed, shown):
    before = texts(table[column])
    edited = with_cell(table, 1, column, typed)
    assert texts(edited[column]) == [before[0], shown, *before[2:]]
    assert texts(table[column]) == before
    assert all(edited[name] is table[name] for name in table.names if name != column)


@pytest.mark.parametrize(
    ("column", "typed", "cause"),
    [
        ("x", "1,234", "could be 1234 or 1.234"),
        ("x", "inf", "not a number"),
        ("day", "01/02/2024", "either of two dates"),
        ("day", "2023-02-29", "not a date"),
        ("z", "1", "no column"),
    ],
)
def test_a_bad_cell_is_refused(table, column, typed, cause):
    with pytest.raises(TableError, match=cause):
        with_cell(table, 0, column, typed)


def test_levels_stay_sorted_and_used(table):
    group = with_cell(table, 1, "group", "east")["group"]
    assert (group.levels, group.values.tolist()) == (("east", "north"), [1, 0, 1, 1])


def test_numbers_as_categories_and_back(table):
    categories = with_kind(table, "x", Kind.CATEGORY)
    assert categories["x"].levels == ("1.234", "9", "10", "oops")
    numbers = with_kind(categories, "x", Kind.NUMBER)["x"]
    np.testing.assert_array_equal(numbers.values, table["x"].values)
    assert numbers.unreadable == {1: "oops"}


def test_other_changes_of_kind(table):
    assert texts(with_kind(with_kind(table, "day", Kind.LABEL), "day", Kind.DATE)["day"]) == texts(
        table["day"]
    )
    assert with_kind(table, "name", Kind.CATEGORY)["name"].levels == ("Ann", "Bob", "Cy", "Di")
    with pytest.raises(TableError, match="No cell of column “group”"):
        with_kind(table, "group", Kind.NUMBER)


def test_an_added_row(table):
    longer = with_row_added(table, {"x": 2.5, "group": 1})
    assert [column.text(4) for column in longer.columns] == ["", "south", "", "2.5"]
    assert longer.row_numbers.tolist() == [2, 3, 4, 5, 6]
    for values in ({"x": np.inf}, {"group": 2}, {"z": 1}):
        with pytest.raises(TableError):
            with_row_added(table, values)


def test_changing_the_kind_of_a_long_column():
    table, driver = Table.of_numbers({"few": np.arange(130_000) % 3, "many": np.arange(130_000)}), Driver()
    few = with_kind(table, "few", Kind.CATEGORY)["few"]
    assert few.levels == ("0", "1", "2")
    assert np.array_equal(few.values, table["few"].values)
    with pytest.raises(TableError, match="100,000 categories"):
        with_kind(table, "many", Kind.CATEGORY)
    driver.stop()
    with pytest.raises(Cancelled):
        with_kind(table, "many", Kind.LABEL, driver)
