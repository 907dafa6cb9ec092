import datetime
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from ralg_gui.tables import archives
from ralg_gui.tables.errors import AmbiguousFile, TableError
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import outline, read_table
from solvers.driver import Cancelled, Driver

DATA = Path(__file__).parents[2] / "data"
XY = [["x", "y"], [1.234, 10], [2.5, 30]]


def written(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(at, 0, row)
            if name == "hidden":
                sheet.hide()
    return path


@pytest.mark.parametrize("name", ["harvest.xls", "harvest.ods"])
def test_older_and_open_formats(name):
    table, options, _, sheets = read_table(DATA / "workbooks" / name)
    assert (options.sheet, options.header_row, sheets) == ("Harvest", 3, ("Harvest",))
    assert table.row_numbers.tolist() == [4, 5, 6, 7]
    assert [(column.name, column.kind, column.text(0)) for column in table.columns] == [
        ("field", "label", "north"),
        ("sown", "date", "2021-03-04"),
        ("irrigated", "category", "TRUE"),
        ("yield", "number", "8.7"),
    ]
    assert table["yield"].unreadable == {2: "lost"}


def test_notes_and_hidden_sheets_are_passed_over(tmp_path):
    notes = [["About"], ["Exported", datetime.date(2024, 1, 31)], ["Rows", 2]]
    path = written(tmp_path / "book.csv", notes=notes, empty=[], data=XY, hidden=XY)
    assert read_table(path).options.sheet == "data"


def test_two_tables_are_a_question(tmp_path):
    path = written(tmp_path / "book.xlsx", first=XY, second=[["u", "v"], *XY[1:]])
    with pytest.raises(AmbiguousFile) as raised:
        read_table(path)
    assert (raised.value.option, raised.value.choices) == ("sheet", outline(path).sheets)
    assert outline(path, ImportOptions(), 2).rows == [(1, ["x", "y"]), (2, ["1.234", "10"])]
    assert read_table(path, ImportOptions(sheet="second")).table.names == ["u", "v"]
    with pytest.raises(AmbiguousFile, match="no sheet “third”"):
        read_table(path, ImportOptions(sheet="third"))


def test_numbers_stored_as_text_leave_real_numbers_alone(tmp_path):
    moment = datetime.datetime(2021, 2, 3, 4, 5)
    rows = [["x", "when"], [1.234, moment], ["2,5", moment], ["1.000", "13.02.2021"]]
    table = read_table(written(tmp_path / "book.xlsx", data=rows)).table
    assert table["x"].values.tolist() == [1.234, 2.5, 1000]
    assert [table["when"].text(row) for row in (0, 2)] == ["2021-02-03 04:05:00", "2021-02-13"]


def test_a_long_table_far_down_a_sheet(tmp_path):
    rows = {70_000: ["x", "y"]} | {70_000 + at: [at, 0.5] for at in range(1, 55_001)}
    table = read_table(written(tmp_path / "book.xlsx", data=rows)).table
    assert table["x"].values.tolist() == list(range(1, 55_001))
    assert table.row_numbers[[0, -1]].tolist() == [70_002, 125_001]


def test_a_sparse_sheet_and_a_damaged_file_are_refused(tmp_path):
    path = written(tmp_path / "book.xlsx", data={0: ["x"], 1_048_575: [None] * 16_383 + [1]})
    with pytest.raises(TableError, match="far apart"):
        read_table(path)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(TableError, match="damaged"):
        read_table(path)


def test_a_zip_bomb_is_refused_unopened(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 10**6)
    with zipfile.ZipFile(tmp_path / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2_000_000)
    with pytest.raises(TableError, match="unpacks to more"):
        read_table(tmp_path / "book.xlsx")


def test_cancel():
    driver = Driver()
    driver.stop()
    with pytest.raises(Cancelled):
        read_table(DATA / "inputs" / "wages.xlsx", driver=driver)


def cells(table, name):
    return [table[name].text(row) for row in range(len(table))]


@pytest.mark.parametrize("name", ["plots.xls", "plots.ods"])
def test_hidden_and_merged_cells_of_older_and_open_formats(name):
    path = DATA / "workbooks" / name
    with pytest.raises(AmbiguousFile, match="hides or filters out row 4"):
        read_table(path)
    table = read_table(path, ImportOptions(hidden_rows="skip")).table
    assert (cells(table, "dose"), cells(table, "x")) == (["10", "10", "20", "20", "20"], list("13456"))
    assert [column.name for column in table.columns if column.hidden] == ["helper"]
    table = read_table(path, ImportOptions(hidden_rows="keep", merged="first")).table
    assert cells(table, "dose") == ["10", "", "", "20", "", ""]


def laid_out(path, rows, merged=(), hidden=()):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for each in merged:
            sheet.merge_range(each, "")
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
            sheet.set_row(at, options={"hidden": at + 1 in hidden})
    return read_table(path).table


@pytest.mark.parametrize(
    ("rows", "merged"),
    [
        ([["Report"], *XY, ["Source: our own count, twice over"]], ["A1:B1", "A5:B5"]),
        ([["x", None, "y"], [1.234, None, 10], [2.5, None, 30]], ["A1:B1", "A2:B2", "A3:B3"]),
        ([XY[0], XY[1], [], XY[2], []], ["A2:A3", "B2:B3", "A4:A5", "B4:B5"]),
    ],
    ids=["title and note", "wide cells", "tall cells"],
)
def test_cells_merged_for_looks_add_nothing(tmp_path, rows, merged):
    table = laid_out(tmp_path / "book.xlsx", rows, merged)
    assert (table.names, cells(table, "y")) == (["x", "y"], ["10", "30"])


@pytest.mark.parametrize(
    ("top", "lower", "names"),
    [
        (["land", "Sales", None, "Cost"], [None, 2019, 2020, 2019, 2020], ["Sales 2019", "Cost 2020"]),
        (["land", 2019, None, 2020], [None, "men", "women", "men", "women"], ["2019 men", "2020 women"]),
    ],
)
def test_merged_names_are_joined(tmp_path, top, lower, names):
    rows = [top, lower, *([land, 1.5, 2, 3, 4.5] for land in "abc")]
    table = laid_out(tmp_path / "book.xlsx", rows, ["A1:A2", "B1:C1", "D1:E1"])
    assert (table.names[0], [table.names[1], table.names[4]], len(table)) == ("land", names, 3)


def test_a_hidden_row_outside_the_data_is_no_question(tmp_path):
    assert len(laid_out(tmp_path / "book.xlsx", [["Draft"], *XY, []], hidden=[1, 5])) == 2


def test_formulas_that_were_never_calculated_are_not_zeros(tmp_path):
    rows = [["x", "y"], [1, "=A2*3"], [2, "=A3*3"]]
    _, _, notes, _ = imported = read_table(written(tmp_path / "book.xlsx", data=rows))
    assert len(imported.table["y"].unreadable) == 2 and "no saved value" in notes[0]
    with xlsxwriter.Workbook(tmp_path / "saved.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, rows[0])
        for x in (1, 2):
            sheet.write(x, 0, x)
            sheet.write_formula(x, 1, f"=A{x + 1}*3-3", None, 3 * x - 3)
    assert cells(read_table(tmp_path / "saved.xlsx").table, "y") == ["0", "3"]
