import csv
import io
import shutil
import subprocess
from functools import partial
from html.parser import HTMLParser

import numpy as np
import openpyxl
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from python_calamine import CalamineWorkbook

from ralg_gui.export.latex import escaped
from ralg_gui.export.spreadsheet import MAX_ROWS
from ralg_gui.export.tables import MAX_COPIED_CELLS, copied_table, save_table
from solvers.driver import Cancelled, Driver
from solvers.grid import Grid

SUFFIXES = [".csv", ".xlsx", ".tex", ".md"]
FORMULAS = ["=1+1", "@SUM(A1)", "+a", "-2+3"]
TEXTS = [
    "<b>x</b>",
    "<r>&</r>",
    'a_%"',
    "two\nlines",
    "a\\b",
    "a|b",
    "Дохід",
    "[a]*`$&#~^{}",
    "a,b;c\td",
    "_x0041_",
    "-1",
]
NAMES = FORMULAS + TEXTS
NOTE = "Not proved optimal. Σ |yᵢ − a·xᵢ|² with τ = 0.9, “<i>”."
AWKWARD = Grid("a & b", NAMES, [[name] for name in NAMES], [NOTE])


class Cells(HTMLParser):
    """The text of each cell of an HTML table, and the tags that it uses."""

    def __init__(self, html):
        super().__init__()
        self.cells, self.tags, self._inside = [], set(), False
        self.feed(html)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)
        if tag in ("td", "th"):
            self.cells.append("")
            self._inside = True
        elif tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag):
        self._inside &= tag not in ("td", "th")

    def handle_data(self, text):
        if self._inside:
            self.cells[-1] += text


@pytest.fixture
def saved(tmp_path):
    def save(grid, suffix, **options):
        save_table(grid, tmp_path / f"table{suffix}", Driver(), **options)
        return tmp_path / f"table{suffix}"

    return save


def markdown_cells(path):
    return Cells(MarkdownIt().enable("table").render(path.read_text(encoding="utf-8")))


def latex_numbers(path):
    lines = [line for line in path.read_text().splitlines() if line.startswith("$")]
    cells = [cell.strip(" $\\}") for line in lines for cell in line.split("&")]
    return [cell.replace(" \\times 10^{", "e") for cell in cells]


READERS = {
    ".csv": lambda path: np.loadtxt(path, delimiter=",", skiprows=1, encoding="utf-8"),
    ".xlsx": lambda path: list(openpyxl.load_workbook(path).active.values)[1:],
    ".tex": latex_numbers,
    ".md": lambda path: markdown_cells(path).cells[2:],
}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_bit_of_a_number_is_kept_and_in_xlsx_16_digits(saved, suffix):
    rng = np.random.default_rng(1)
    values = rng.normal(size=300) * 10.0 ** rng.integers(-300, 300, 300)
    values = np.r_[values, rng.normal(size=300), 0.1 + 0.2, 10, 100.0, 1e16, 1e21, 5e-324, 10.05, 0]
    path = saved(Grid("", ["array", "list"], [values, values.tolist()]), suffix)
    expected = [float(f"{value:.16g}") for value in values] if suffix == ".xlsx" else values
    assert np.array_equal(np.array(READERS[suffix](path), float).ravel(), np.repeat(expected, 2))


@pytest.mark.parametrize(
    ("suffix", "read"), [(".csv", pd.read_csv), (".xlsx", partial(pd.read_excel, engine="openpyxl"))]
)
def test_a_long_table_keeps_its_order_and_its_gaps(saved, suffix, read):
    values = np.where(np.arange(7_000) % 7, np.arange(7_000) / 4, np.nan)
    grid = Grid("", ["row", "value", "text"], [np.arange(7_000), values, [None, "a"] * 3_500], [NOTE])
    frame = read(saved(grid, suffix))
    assert frame["row"].tolist() == list(range(7_000))
    assert np.array_equal(frame["value"], values, equal_nan=True)
    assert frame["text"].isna().tolist() == [True, False] * 3_500


def test_infinity_is_not_written_as_missing(saved):
    grid = Grid("", ["bound"], [np.array([np.inf, np.nan, 1.5, -np.inf])])
    assert saved(grid, ".csv").read_text("utf-8-sig").splitlines() == [
        '"bound"',
        '"inf"',
        '""',
        "1.5",
        '" -inf"',
    ]


def test_csv_is_one_rectangle_with_the_notes_and_no_formula(saved):
    with saved(AWKWARD, ".csv").open(encoding="utf-8-sig", newline="") as file:
        header, row = csv.reader(file)
    guarded = [f" {name}" for name in FORMULAS] + TEXTS
    assert (header, row) == ([*guarded, "Notes"], [*guarded, NOTE])


def test_xlsx_holds_text_as_text_and_the_notes_on_their_own_sheet(saved):
    path = saved(AWKWARD, ".xlsx")
    with CalamineWorkbook.from_path(path) as book:
        assert book.get_sheet_by_name("Table", load_merged_cells=False).to_python() == [NAMES, NAMES]
        assert book.get_sheet_by_name("Notes", load_merged_cells=False).to_python() == [["a & b"], [NOTE]]
    header, row = openpyxl.load_workbook(path).active.rows
    assert {cell.data_type for cell in (*header, *row)} == {"s"}
    assert header[0].font.bold and not row[0].font.bold


def test_markdown_renders_to_the_same_text(saved):
    page = markdown_cells(saved(AWKWARD, ".md"))
    assert page.cells == NAMES * 2
    assert page.tags == {"table", "thead", "tbody", "tr", "th", "td", "br", "p"}
    assert "Not proved optimal" in saved(AWKWARD, ".md").read_text(encoding="utf-8")


def test_latex_escapes():
    assert escaped('a_%"') == r"a\_\%\textquotedbl{}"
    assert escaped("<b>\\|") == r"\textless{}b\textgreater{}\textbackslash{}\textbar{}"
    assert escaped("[a]---\nτ²") == r"{[}a{]}-{}-{}- $\tau$${}^2$"


@pytest.mark.skipif(not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs TeX")
def test_latex_compiles_with_the_packages_that_it_names(saved, tmp_path):
    names = [name for name in NAMES if name.isascii()]
    path = saved(Grid("a & b", ["=1+1", "x"], [names, [-1.5e-20] * len(names)], [NOTE]), ".tex")
    preamble = "\n".join(line[2:] for line in path.read_text("utf-8").splitlines() if line.startswith("% "))
    paper = rf"\documentclass{{article}}{preamble}" + "\n" + r"\begin{document}\input{table}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    subprocess.run(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True)
    text = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=tmp_path, text=True)
    assert all(each in text for each in ("<b>x</b>", "=1+1", 'a_%"', "a\\b", "a|b", "Not proved optimal"))


def test_rounding_is_a_choice(saved):
    grid = Grid("", ["a", "b", "c"], [[-81.48224741693612], [1234567890123], [2.5e-9]])
    assert markdown_cells(saved(grid, ".md", as_shown=True)).cells[3:] == [
        "-81.4822",
        "1234567890123",
        "2.5e-09",
    ]
    assert copied_table(grid, Driver(), as_shown=True).text.endswith("-81.4822\t1234567890123\t2.5e-09\n")
    assert all("-81.48224741693612" in form for form in copied_table(grid, Driver()))


def test_the_clipboard_holds_the_table_twice():
    text, html = copied_table(AWKWARD, Driver())
    guarded = [f" {name}" for name in FORMULAS] + TEXTS
    assert list(csv.reader(io.StringIO(text), delimiter="\t")) == [guarded, guarded, [], [NOTE]]
    page = Cells(html)
    assert [cell.replace("\xa0", " ") for cell in page.cells] == guarded * 2
    assert not page.tags & {"b", "i"} and "Not proved optimal" in html


def test_limits_are_refused_with_the_way_out(saved, tmp_path):
    with pytest.raises(ValueError, match=r"1,048,576 rows.*CSV"):
        saved(Grid("", ["x"], [np.zeros(MAX_ROWS + 1)]), ".xlsx")
    with pytest.raises(ValueError, match=r"40,000 characters.*CSV"):
        saved(Grid("", ["x"], [["a" * 40_000]]), ".xlsx")
    with pytest.raises(ValueError, match="save the table as a file"):
        copied_table(Grid("", ["x"], [np.zeros(MAX_COPIED_CELLS + 1)]), Driver())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_stopping_leaves_the_old_file_whole(tmp_path, suffix):
    class StopsHalfway(Driver):
        def report(self, message, fraction=None):
            if fraction:
                self.stop()

    path = tmp_path / f"old{suffix}"
    path.write_text("old")
    with pytest.raises(Cancelled):
        save_table(Grid("", ["x"], [np.zeros(100_000)]), path, StopsHalfway())
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_carriage_return_in_a_copied_cell_starts_no_row():
    text = copied_table(Grid("", ["a", "b"], [["x\r=1+1"], ["y"]]), Driver()).text
    assert text == 'a\tb\n"x\r=1+1"\ty\n'
