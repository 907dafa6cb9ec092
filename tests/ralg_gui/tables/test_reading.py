"""Text as people save it: the same table, or a question."""

import json
import os
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from ralg_gui.tables import errors
from ralg_gui.tables.errors import AmbiguousFile, TableError
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import Pasted, outline, read_table
from ralg_gui.tables.table import Kind

INPUTS = Path(__file__).parents[2] / "data" / "inputs"
MINIMUM = [8.7, 6.3, 7.89, 10.24, 10.25, 7.5, 8.75, 6.2, 9.86, 8.5]
WAGE = [17.8, 11.6, 15.8, 13.5, 20.5, 15.9, 14.9, 10.3, 18.6, 14.2]
BODY = "1.5,10\n2.5,30\n4,20\n"
XY = {"x": ["1.5", "2.5", "4"], "y": ["10", "30", "20"]}


def read(text, **options):
    return read_table(Pasted(text), ImportOptions(**options))


def shown(imported):
    table = imported.table
    return {column.name: [column.text(row) for row in range(len(table))] for column in table.columns}


@pytest.mark.parametrize("path", sorted(INPUTS.glob("wages*")), ids=lambda path: path.name)
def test_every_saving_of_the_wages_gives_the_same_numbers(path):
    imported = read_table(path)
    scale = 1000 if "grouped" in path.name else 1
    for column, expected in zip(imported.table.columns[-2:], (MINIMUM, WAGE), strict=True):
        assert column.values[:10].tolist() == [round(scale * value, 2) for value in expected]
    stored = ImportOptions(**json.loads(json.dumps(asdict(imported.options))))
    assert stored == imported.options
    assert shown(read_table(path, stored)) == shown(imported)


def test_what_the_sample_files_hold_besides_numbers():
    assert read_table(INPUTS / "wages-1251.csv").table.names == ["Прожиточный минимум", "Зарплата"]
    assert read_table(INPUTS / "wages-titled.csv").table.row_numbers.tolist() == [
        *range(5, 10),
        *range(11, 16),
    ]
    assert read_table(INPUTS / "wages-console.txt").table["column 1"].values.tolist() == [1] * 10
    labelled = read_table(INPUTS / "wages-labelled.csv").table
    assert (labelled["region"].kind, len(labelled)) == (Kind.LABEL, 12)


def test_missing_spellings_are_missing_and_stray_text_is_reported():
    table, _, notes, _ = read_table(INPUTS / "missing-spellings.csv")
    assert [np.flatnonzero(np.isnan(column.values)).tolist() for column in table.columns] == [[1, 3]] * 2 + [
        [1]
    ] * 2
    assert [column.unreadable for column in table.columns] == [{}, {}, {}, {1: "<0.05"}]
    assert "“<0.05” in row 3, column “d”" in notes[0]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x,y\r1.5,10\r2.5,30\r4,20", [2, 3, 4]),
        ("x,y\r\r\n1.5,10\r\r\n2.5,30\r\r\n4,20\r\r\n", [3, 5, 7]),
        ("\ufeffx;y\r\n1,5;10\r\n2,5;30\r\n4;20\r\n\x1a", [2, 3, 4]),
        ("sep=;\nx;y\n1.5;10\n2.5;30\n4;20\n", [3, 4, 5]),
        ('"x", "y"\n"1,5", "10"\n"2,5", "30"\n"4", "20"\n', [2, 3, 4]),
        ("x,y,\n1.5,10,\n2.5,30,\n4,20,\n,,\n", [2, 3, 4]),
        ("x,y\n1.5,10,\n2.5,30,,\n4,20\n", [2, 3, 4]),
        (",x,,y\n,1.5,,10\n,,,\n,2.5,,30\n,4,,20\n", [2, 4, 5]),
        ("| x | y |\n|---|--:|\n| 1.5 | 10 |\n| 2.5 | 30 |\n| 4 | 20 |\n", [3, 4, 5]),
        ("```csv\nx,y\n" + BODY + "```\n", [3, 4, 5]),
        ("  x    y\n---  ---\n1,5   10\n2,5   30\n  4   20\n", [3, 4, 5]),
        ("# x y\n1.5 10\n2.5 30\n4 20\n", [2, 3, 4]),
        ("x\t\ty\n1.5\t10\n2.5\t\t30\n4\t\t10e0\n".replace("10e0", "20"), [2, 3, 4]),
        ("Results, 2016\nby the office\n\nx,y\n" + BODY, [5, 6, 7]),
        ("2016\nx,y\n" + BODY, [3, 4, 5]),
        ("Exported,2024-01-31\nRows,3\n\nx,y\n" + BODY, [5, 6, 7]),
        ("Report,Sales\n\nx,y\n" + BODY, [4, 5, 6]),
        ("# a, b, c; d\n# e; f\nx,y\n1.5,10\n# checked\n2.5,30\n4,20\n", [4, 6, 7]),
        ("Measured,\nx,y\n" + BODY, [3, 4, 5]),
        ("x,y\n(m),(kg)\n" + BODY, [3, 4, 5]),
        ("x,y\ncm,kg\n" + BODY, [3, 4, 5]),
        ("x,y\n1.5,10\nx,y\n2.5,30\n4,20\n", [2, 4, 5]),
        ("x,y\n" + BODY + "Total,60\n\nSource: a survey, 2016\n* rounded, of course, upward\n", [2, 3, 4]),
        ("x,y\n" + BODY + "\nGenerated,2024-01-31\n(3 rows)\n", [2, 3, 4]),
        ("Some results of 2016\n\nx    y\n1.5  10\n2.5  30\n4    20\n\nSee also page 7\n", [4, 5, 6]),
    ],
)
def test_other_ways_to_save_one_table(text, rows):
    imported = read(text)
    assert shown(imported) == XY
    assert imported.table.row_numbers.tolist() == rows
    assert shown(read_table(Pasted(text), imported.options)) == XY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,x,,x (2)\n1,2,3,4\n5,6,7,8\n", {"x": "1", "x (3)": "2", "column 3": "3", "x (2)": "4"}),
        ('"a\nb",<b>x</b>,=1+1\n1,2,3\n4,5,6\n', {"a b": "1", "<b>x</b>": "2", "=1+1": "3"}),
        ("Results\n1.5,10\n2.5,30\n", {"column 1": "1.5", "column 2": "10"}),
        ("north,1.5\nsouth,2.5\n", {"column 1": "north", "column 2": "1.5"}),
        ("2019,1.5\n2020,2.5\n2021,2\n", {"column 1": "2019", "column 2": "1.5"}),
        ("2019,2020\n1.5,10\n2.5,30\n", {"2019": "1.5", "2020": "10"}),
        ("land,2019,2020\nPeru,1.5,10\nChad,2.5,30\n", {"land": "Peru", "2019": "1.5", "2020": "10"}),
        ("id,2019,mean\n1,1.5,10\n2,2.5,30\n", {"id": "1", "2019": "1.5", "mean": "10"}),
        ("a,b\n2019,2020\n1.5,10\n2.5,30\n", {"a": "2019", "b": "2020"}),
        ("x,y\nabout 2,10\n2.5,30\n4,20\n", {"x": "about 2", "y": "10"}),
        ("name,y\nAnn,lost\nBob,30\nCy,20\n", {"name": "Ann", "y": "lost"}),
        ("name,y\nAnn,1\n\nBob,lost\nCy,3\nDi,4\n", {"name": "Ann", "y": "1"}),
        ("x,y\n,\nNA,NA\n2.5,30\n4,20\n", {"x": "", "y": ""}),
        ('"x" "y"\n"1" 1.5 10\n"2" 2.5 30\n"3" 4 20\n', {"column 1": "1", "x": "1.5", "y": "10"}),
        ("     x   y\n0  1.5  10\n1  2.5  30\n2  4.0  20\n", {"column 1": "0", "x": "1.5", "y": "10"}),
        ("wage\n8,7\n6,3\n7\n", {"wage": "8.7"}),
        ("name,tags,y\nAnn,a;b,1\nBob,c;d,2\nCy,e;f,3\n", {"name": "Ann", "tags": "a;b", "y": "1"}),
        ("name;y\nLee, Ann;1\nKim, Bo;2\n", {"name": "Lee, Ann", "y": "1"}),
        ("name,y\nPlot 12,5\nPlot 13,7\n", {"name": "Plot 12", "y": "5"}),
        ("city      the x\nNew York  8 700,5\nRome      6 300,5\n", {"city": "New York", "the x": "8700.5"}),
        ("a    b    c\n1         3\n4    5    6\n7    8    9\n", {"a": "1", "b": "", "c": "3"}),
        ("a,b,c\n1,2\n4,5,6\n7,8,9\n", {"a": "1", "b": "2", "c": ""}),
        ('size,y\n5" pipe,1\n7" pipe,2\n', {"size": '5" pipe', "y": "1"}),
        ("a\tb\tc\n\t2\t3\n4\t5\t\n7\t\t9\n", {"a": "", "b": "2", "c": "3"}),
    ],
)
def test_names_and_first_row(text, expected):
    assert {name: cells[0] for name, cells in shown(read(text)).items()} == expected


def test_row_numbers_count_the_lines_of_a_cell():
    table = read('name,y\n"two\n\nlines",1\nnext,2\n').table
    assert (table.row_numbers.tolist(), table["name"].text(0)) == ([2, 5], "two\n\nlines")


@pytest.mark.parametrize(
    ("last", "is_data"),
    [
        ("Total,10,26", False),
        (",10,26", False),
        ("Mean:,2.5,6.5\nSD,1,1\nMax,4,8", False),
        ("Max,10,26", True),
        ("e,,", True),
    ],
)
def test_totals_are_skipped_with_a_note(last, is_data):
    imported = read(f"name,x,y\na,1,5\nb,2,6\nc,3,7\nd,4,8\n{last}\n")
    assert len(imported.table) == 4 + is_data
    assert any("6" in note for note in imported.notes) != is_data


@pytest.mark.parametrize("last", ["Total,10,26", ",10,26"])
def test_a_total_can_be_kept(last):
    assert len(read(f"name,x,y\na,1,5\nb,2,6\nc,3,7\nd,4,8\n{last}\n", totals="keep").table) == 5


def test_a_sum_that_may_be_chance_is_asked_about():
    text = "x,y\n1,-1\n-1,2\n2,-2\n-1,3\n1,2\n"
    with pytest.raises(AmbiguousFile, match="Row 6"):
        read(text)
    assert [len(read(text, totals=choice).table) for choice in ("skip", "keep")] == [4, 5]


def test_whole_numbers_under_a_title_are_not_taken_for_decimal_commas():
    text = "Ages and scores\n31,120\n45,87\n28,9\n"
    with pytest.raises(AmbiguousFile, match="row 2"):
        read(text)
    assert [each.values.tolist() for each in read(text, separator="comma").table.columns] == [
        [31, 45, 28],
        [120, 87, 9],
    ]
    assert read(text, separator="spaces").table.columns[0].values.tolist() == [31.12, 45.87, 28.9]
    assert read("wage\n31,05\n45,87\n").table["wage"].values.tolist() == [31.05, 45.87]


def test_a_category_named_total_is_kept_and_pointed_out():
    imported = read("sex,y\nmen,1\nTotal,3\nmen,2\nTotal,5\n")
    assert len(imported.table) == 4
    assert "Total" in imported.notes[0]


@pytest.mark.parametrize(
    ("text", "option", "choices", "named"),
    [
        ("x;y\n1,234;5\n2,500;6\n", "decimal", ("point", "comma"), "“1,234” in row 2"),
        ("x\ty\n7\t5\n2.500\t6\n", "decimal", ("point", "comma"), "“2.500” in row 3"),
        ('x,y\n"1,234",5\n"2,500",6\n', "decimal", ("point", "comma"), "1234 with a decimal point"),
        ("x;y;z\n1,234;5.5;1,5\n2,500;6.5;2\n", "decimal", ("point", "comma"), "column “x”"),
        ("d,y\n01/01/2024,1\n01/02/2024,2\n", "date_order", ("dmy", "mdy"), "“01/02/2024” in row 3"),
        ("d,y\n21/02/13,1\n21/02/20,2\n", "date_order", ("dmy", "ymd"), "2013-02-21 or 2021-02-13"),
        ("d,y\n13/01/2024,1\n01/14/2024,2\n", "date_order", ("dmy", "mdy"), "“01/14/2024” in row 3"),
        ("2019,2020\n2001,2005\n1999,2010\n", "header_row", (1, 0), "row 1 (“2019, 2020”)"),
        ("Ann,2000\nBob,15000\nCy,40000\n", "header_row", (1, 0), "row 1"),
        ("land,sales,sales\n,2019,2020\nPeru,1,2\nChad,3,4\n", "header_row", (1, 2), "row 2 (“2019, 2020”)"),
        ("0,1\n0.5,1.5\n0.7,2.5\n", "header_row", (1, 0), "row 1"),
        ("dose,0.5,1\n1,2,3\n4,5,6\n", "header_row", (1, 0), "row 1"),
        ("x,y\nwidth,height\n" + BODY, "header_row", (1, 2), "row 2 (“width, height”)"),
        ("x,y\n" + BODY + "\nOthers\nu,v\n" + BODY, "header_row", (1, 7), "second table"),
    ],
)
def test_ambiguity_is_a_question_that_each_choice_answers(text, option, choices, named):
    with pytest.raises(AmbiguousFile) as raised:
        read(text)
    assert (raised.value.option, raised.value.choices) == (option, choices)
    assert named in str(raised.value)
    first, second = (read(text, **{option: choice}) for choice in choices)
    assert shown(first) != shown(second)
    assert outline(Pasted(text), ImportOptions(), 2).rows[1][0] == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"x,y\n", "no rows of data"),
        (b"%PDF-1.7\n1 0 obj\n", "PDF"),
        (b'[{"x": 1, "y": 2},\n{"x": 3, "y": 4}]', "JSON"),
        (b"[[1,2,3],\n[4,5,6]]", "JSON"),
        (b"<html><table><tr><td>1</td></tr></table>", "web page"),
        (bytes(range(256)) * 9, "neither text nor a workbook"),
        (
            b"It was late, and 3 of us left.\nThe rest stayed until 5, or so.\nNobody knows why.\n",
            "not a table",
        ),
        (b"x,y\n8,7,17,8\n6,3,11,6\n", "4 cells in row 2 .* but the header has 2"),
        (b"name,y\nAnn,8,7\nBob,6,3\nCy,5,1\n", "3 cells in row 2"),
        (b"name,y\nAnn,1\nLee, Bo,2\nCy,3\nDi,4\n", "3 cells in row 3"),
        (b"land,x,y\nPeru,1,2\nKorea, Rep.,3,\nChad,5,6\n", "4 cells in row 3"),
        (b"a b c\n1 22 3\n44 5\n666 7 8\n9 1 2\n", "2 cells in row 3"),
        (b'name,y\n"Ann,1\nBob,2\n', "Row 2 .* never closed"),
        (b'name,y\n"Ann,1\nBob,2\n"Cy",3\n', "Row 2 .* never closed"),
        (b"1," * 5_000_000, "line is longer"),
        (b"1," * 30_000 + b"\n", "limit of 20,000 columns"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_what_is_no_table_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "file.csv").write_bytes(content)
    with pytest.raises(TableError, match=cause):
        read_table(tmp_path / "file.csv")


def test_a_path_that_is_no_file(tmp_path):
    with pytest.raises(TableError, match="not a file"):
        read_table(tmp_path)
    with pytest.raises(TableError, match=r"Cannot read gone\.csv"):
        read_table(tmp_path / "gone.csv")


def test_too_many_rows(monkeypatch):
    monkeypatch.setattr(errors, "MAX_ROWS", 5000)
    with pytest.raises(TableError, match="limit of 5,000 rows"):
        read("x,y\n" + BODY * 2000)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_encodings_are_found(tmp_path, encoding):
    (tmp_path / "file.csv").write_bytes(f"Größe der Wohnung,Miete für März\n{BODY}".encode(encoding))
    assert read_table(tmp_path / "file.csv").table.names == ["Größe der Wohnung", "Miete für März"]


def test_letters_far_down_a_file_are_right_or_a_question(tmp_path):
    path, text = tmp_path / "file.csv", "name,y\n" + "Ann,1\n" * 90_000 + "Zoë,2\n" + "Bob,1\n" * 9000
    path.write_bytes(text.encode())
    assert read_table(path).table["name"].levels == ("Ann", "Bob", "Zoë")
    path.write_bytes(text.encode("cp1252"))
    with pytest.raises(AmbiguousFile, match="Row 90002"):
        read_table(path)
    assert read_table(path, ImportOptions(encoding="cp1252")).table["name"].text(90_000) == "Zoë"


def test_the_locale_plays_no_part_and_a_small_file_needs_no_pandas():
    script = (
        "import locale, pathlib, sys; from ralg_gui.tables.reading import read_table;"
        "locale.localeconv = lambda: 1 / 0;"
        "table = read_table(pathlib.Path(sys.argv[1])).table;"
        "print(table.columns[1].values.tolist(), 'pandas' in sys.modules)"
    )
    environment = os.environ | {"LC_ALL": "de_DE.UTF-8", "PYTHONUTF8": "0"}
    command = [sys.executable, "-c", script, INPUTS / "wages-1251.csv"]
    printed = subprocess.check_output(command, env=environment, text=True, cwd=INPUTS.parents[2])
    assert printed.strip() == f"{WAGE} False"


PREAMBLE = """Dataset 7 of 12
Values in lines 9 to 11

   b0   -0.26    0.23
   b1    1.002   0.0004
Residual 34 26.6 0.78 5 and so on

"""


@pytest.mark.parametrize(
    "text",
    [
        PREAMBLE + "Data:   x     y\n       1.5   10\n       2.5   30\n         4   20\n",
        PREAMBLE + "  x   y\n-------\n1.5  10\n2.5  30\n  4  20\n",
        "# two words\n#\n#    x      y\n   1.5     10\n#  2.0     99\n   2.5     30\n     4     20\n",
        "# Made in 2024, by us, twice\n# Contact:  nobody\nx y\n1.5 10\n2.5 30\n4 20\n",
        "# x y\n# (m) (kg)\n1.5 10\n2.5 30\n4 20\n",
        'x,y\nHow wide?,How tall?\n"{""id"":1}","{""id"":2}"\n' + BODY,
        "2016 results\nx,y\n" + BODY + "\n3 rows\n",
        "x,y\n" + BODY + "\nSpecial value\n:,not available\n",
    ],
)
def test_text_around_the_table(text):
    imported = read(text)
    assert shown(imported) == shown(read_table(Pasted(text), imported.options)) == XY


@pytest.mark.parametrize("rows", ["1 2 5\n2 3 4\n3 7 9\n", "1 20 5\n2 30 4\n3 70 9\n"])
def test_short_names_after_a_hash_are_not_taken_for_one(rows):
    table = read("# x y\n" + rows).table
    assert list(table.names)[-2:] == ["x", "y"]
    assert table["y"].values.tolist() == [5, 4, 9]


def test_names_that_look_like_quantities():
    assert read("plant,5 mg,10 mg\na,1.5,2\nb,2.5,3\n").table.names == ["plant", "5 mg", "10 mg"]
    assert shown(read("weight\n15 kg\n12 kg\n9 kg\n")) == {"weight": ["15", "12", "9"]}
    assert len(read("a,1.5 kg\nb,2.5 kg\nc,3 kg\n").table) == 3


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,5\na,2,6\na Total,3,11\nb,3,7\nb,4,9\nb Total,7,16\nGrand Total,10,27",
        "Total a,3,11\na,1,5\na,2,6\nTotal b,7,16\nb,3,7\nb,4,9",
        "a,1,5\na,2,6\nSubtotal,3,11\nb,3,7\nb,4,9\nSubtotal,7,16",
        "a,1,5\na,2,6\na Average,1.5,5.5\nb,3,7\nb,4,9\nb Average,3.5,8",
        "a,1,5\na,2,6\n,3,11\nb,3,7\nb,4,9\n,7,16",
        "a,1,5\na,2,6\nAll,3,11\nb,3,7\nb,4,9\nAll,7,16",
        "2019,1,5\n2019,2,6\n2019 Total,3,11\n2020,3,7\n2020,4,9\n2020 Total,7,16",
    ],
)
def test_subtotals_are_skipped_with_a_note(rows):
    imported = read(f"g,x,y\n{rows}\n")
    assert shown(imported)["x"] == list("1234") and len(set(shown(imported)["g"])) == 2
    assert any("sums of other rows" in note for note in imported.notes)
    assert len(read(f"g,x,y\n{rows}\n", totals="keep").table) == rows.count("\n") + 1


def test_a_name_with_the_word_total_is_data():
    assert len(read("film,x,y\nAlien,1,5\nHeat,2,7\nTotal Recall,9,6\nUp,4,9\nJaws,3,2\n").table) == 5


def test_text_alone_is_read_under_known_names():
    assert shown(read("g\nNA\nZA\n", kinds=(("g", Kind.CATEGORY),), levels="exact")) == {"g": ["NA", "ZA"]}
