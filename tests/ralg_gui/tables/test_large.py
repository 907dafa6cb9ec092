"""Long files, whose middle goes through pandas: it must agree with the reading of short ones."""

import random

import numpy as np
import pytest

from ralg_gui.tables import text_source
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.reading import Pasted, read_table
from solvers.driver import Cancelled, Driver

ODD_CELLS = ["", "NA", "#DIV/0!", "oops", "inf", "True", "1,5", "1.5", "12,34", "0,123", "1,234", "1.234"]
ODD_CELLS += [" 7 ", "1e", "+.5", "5.", "1 2", "1,", "1.234,567", "1,234.567,8", "9" * 25, "−3", "1\0"]


@pytest.fixture
def small_chunks(monkeypatch):
    for name, size in {
        "HEAD_BYTES": 600,
        "CHUNK_BYTES": 700,
        "CHUNK_BYTES_PER_COLUMN": 1,
        "LEAST_BULK_BYTES": 0,
    }.items():
        monkeypatch.setattr(text_source, name, size)
    monkeypatch.setattr(text_source, "ROWS_AT_ONCE_BYTES", 300)


def outcome(path):
    try:
        table, options, notes, _ = read_table(path)
    except TableError as error:
        return str(error)
    cells = [[column.text(row) for row in range(len(table))] for column in table.columns]
    unreadable = [sorted(column.unreadable) for column in table.columns]
    return options, table.row_numbers.tolist(), unreadable, notes, cells


def messy_text(generator):
    separator, marks = generator.choice(
        [(",", ".,"), (",", ",."), (";", ",."), (";", ", "), ("\t", ".,"), (" ", ".,")]
    )
    form = generator.choice(["{:.2f}", "{:.2f}", "{!r}", "{:,.2f}"])
    names = generator.choice(
        [[], ["north", "south", "NA", "two\nlines", 'a "b"', "a, b"][: generator.randint(2, 6)]]
    )
    names = names[:3] if separator == " " else names

    def quoted(cell):
        return '"' + cell.replace('"', '""') + '"' if {separator, '"', "\n"} & set(cell) else cell

    lines = [separator.join("abcd"[: 3 + bool(names)])]
    for row in range(300):
        cells = [
            form.format(generator.uniform(-9e4, 9e4)).translate(str.maketrans(".,", marks)) for _ in range(3)
        ]
        cells += generator.choices(names, [50, 50, 1, 1, 1, 1][: len(names)]) if names else []
        if 80 < row < 240 and generator.random() < 0.02:
            cells[generator.randrange(3)] = generator.choice(ODD_CELLS) or "NA" * (separator == " ")
        if 80 < row < 240 and generator.random() < 0.01:
            cells = generator.choice([[], [""] * len(cells), cells[:-1], [*cells, ""]])
        lines.append(separator.join(map(quoted, cells)))
    return generator.choice(["\n", "\r\n", "\r"]).join(lines) + generator.choice(
        ["", "\n", "\n\nSource: us\n"]
    )


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.usefixtures("small_chunks")
def test_pandas_and_rows_agree(seed, tmp_path, monkeypatch):
    generator = random.Random(seed)
    path = tmp_path / "file.csv"
    path.write_bytes(messy_text(generator).encode(generator.choice(["utf-8", "utf-8", "utf-16"])))
    in_bulk = outcome(path)
    monkeypatch.setattr(text_source, "LEAST_BULK_BYTES", 10**9)
    assert in_bulk == outcome(path)


@pytest.mark.parametrize("middle", ["3.5,4.5", "oops,4.5", "", "3.5"])
@pytest.mark.usefixtures("small_chunks")
def test_a_clean_file_is_exact_and_one_fault_changes_only_its_row(tmp_path, middle):
    numbers = np.random.default_rng(0).normal(size=(400, 2)) * 10.0 ** np.arange(-200, 200)[:, None]
    lines = [f"{x!r},{y!r}" for x, y in numbers.tolist()]
    (tmp_path / "file.csv").write_text("\n".join(["x,y", *lines[:200], middle, *lines[200:]]))
    table = read_table(tmp_path / "file.csv").table
    others = table.row_numbers != 202
    assert table.row_numbers[others].tolist() == [*range(2, 202), *range(203, 403)]
    assert np.array_equal(np.transpose([table["x"].values, table["y"].values])[others], numbers)
    assert [table["x"].text(row) for row in np.flatnonzero(~others)] == middle.split(",")[: bool(middle)]


@pytest.mark.usefixtures("small_chunks")
def test_the_first_fraction_may_come_late():
    whole = "1;2\n" * 900
    assert read_table(Pasted(f"x;y\n{whole}1.234;2\n{whole}1;2,5\n{whole}")).table["x"].values.max() == 1234


@pytest.mark.usefixtures("small_chunks")
def test_a_preview_stops_early():
    driver = Driver()
    text = Pasted("x,y\n" + "1.5,2\n" * 5000 + "1,2,3,4\n" + "1.5,2\n" * 500)
    assert read_table(text, driver=driver, max_rows=700).table.row_numbers.tolist() == list(range(2, 702))
    with pytest.raises(TableError, match="row 5002"):
        read_table(text)


@pytest.mark.usefixtures("small_chunks")
def test_progress_rises_and_cancel_ends_it():
    fractions = []

    class Impatient(Driver):
        def report(self, message, fraction=None):
            fractions.append(fraction or 0)
            if fractions[-1] > 0.5:
                self.stop()

    with pytest.raises(Cancelled):
        read_table(Pasted("x,y\n" + "1.5,2\n" * 5000), driver=Impatient())
    assert fractions == sorted(fractions)
    assert 0.5 < fractions[-1] < 0.6


@pytest.mark.usefixtures("small_chunks")
def test_a_wide_file(tmp_path):
    numbers = np.random.default_rng(0).integers(-99, 99, (40, 300)) / 4
    np.savetxt(tmp_path / "file.csv", numbers, "%g", ",")
    for source in (tmp_path / "file.csv", Pasted((tmp_path / "file.csv").read_text())):
        assert np.array_equal([column.values for column in read_table(source).table.columns], numbers.T)


@pytest.mark.usefixtures("small_chunks")
def test_commas_as_both_separator_and_decimal_mark():
    table = read_table(Pasted("x,y,z\n" + '1,5,"2,5"\n' * 900)).table
    assert [set(column.values) for column in table.columns] == [{1}, {5}, {2.5}]
