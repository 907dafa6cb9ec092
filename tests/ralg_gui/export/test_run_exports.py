import ast
import runpy
from dataclasses import replace
from html import escape

import numpy as np
import pytest

from ralg_gui.export.animation import MOST_FRAMES, replay_rows
from ralg_gui.export.report import report_html
from ralg_gui.export.results import fitted_grid, trace_grid
from ralg_gui.export.script import python_script, save_script
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.examples import generate
from ralg_gui.model.run import perform
from ralg_gui.model.spec import Factor, Spec, Term, Transform, default_spec
from ralg_gui.resources import DOCS
from ralg_gui.tables.options import ImportOptions, Pasted
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Table
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.nodal.methods import NodalCoordinate
from solvers.ralg.method import RAlgorithm
from solvers.samples import Recipe
from solvers.trace import Recorder
from tests.reported import REPORTED

X, GROUP, Y = "<b>x</b>", 'a_%"\\', "Дохід"
OPTIONS = ImportOptions(missing=("-999",))
RICH = Spec(
    Factor(Y, Transform.LOG),
    (
        Term.of(X),
        Term.of(GROUP),
        Term((Factor(X), Factor(GROUP))),
        Term.of(Y, lag=1),
        Term.of(X, Transform.SQUARE),
        Term.of(Y, Transform.LOG1P, lag=2, knots=(0.7, 1.5, 2.3)),
    ),
    weights="=1+1",
    bases=((GROUP, "west"),),
    criterion=Criterion(tau=0.7, lam=0.1, standardize=True),
)
PLAIN = Spec(Factor(Y), (Term.of(X),))


@pytest.fixture
def path(tmp_path):
    """Decimal commas, a missing-value code in row 7 and a stray word in row 10."""
    rng = np.random.default_rng(0)
    lines = [f'{X};"a_%""\\";=1+1;{Y}']
    for row in range(2, 42):
        x = {7: "-999", 10: "broken"}.get(row, f"{rng.normal():.4f}")
        lines.append(f"{x};{('east', 'west', 'north')[row % 3]};{1 + row % 2};{rng.uniform(1, 9):.4f}")
    path = tmp_path / "it's data.csv"
    path.write_text("\n".join(lines).replace(".", ","), encoding="utf-8")
    return path


@pytest.fixture
def dataset(path):
    return replace(Dataset.of(path, read_table(path, OPTIONS)), excluded=frozenset({0, 20}))


def run_of(subject, **settings):
    return perform(Document(subject, **settings), Driver(Recorder()))


def executed(script):
    """Also checks that the manual documents each name that the script imports."""
    manual = (DOCS / "python.md").read_text(encoding="utf-8")
    for node in ast.walk(ast.parse(script)):
        if isinstance(node, ast.ImportFrom) and node.module != "pathlib":
            assert all(f"`{node.module}.{each.name}`" in manual for each in node.names), ast.unparse(node)
    names = {}
    exec(script.encode(), names)
    return names


def assert_reproduces(run, names):
    assert np.array_equal(names["fit"].point, run.result.point)
    assert names["fit"].objective == run.result.objective
    assert names["names"] == run.names


@pytest.mark.parametrize(
    ("spec", "settings"),
    [
        (RICH, {}),
        (RICH, {"method": RAlgorithm(alpha=3.0, maxitn=5, finish=False)}),
        (PLAIN, {"method": NodalCoordinate(), "start": (3.0, -1.0)}),
        (replace(PLAIN, intercept=False, criterion=Criterion(p=1.5)), {}),
        (replace(PLAIN, criterion=Criterion(rho="arctan")), {}),
        (replace(PLAIN, criterion=Criterion(loss="huber")), {}),
        (Spec(Factor(Y)), {}),
    ],
)
@pytest.mark.parametrize("edited", [False, True])
def test_the_script_reproduces_the_fit(dataset, spec, settings, edited):
    run = run_of(Regression(replace(dataset, edited=edited), spec), **settings)
    script = python_script(run, Driver())
    assert ("read_table" in script) is not edited
    assert_reproduces(run, executed(script))


@pytest.mark.parametrize(
    "change", [lambda path: path.unlink(), lambda path: path.write_bytes(path.read_bytes() + b"1")]
)
def test_the_script_carries_data_whose_file_has_changed(dataset, path, change):
    run = run_of(Regression(dataset, PLAIN))
    change(path)
    assert_reproduces(run, executed(python_script(run, Driver())))


def test_scripts_for_pasted_and_generated_data():
    pasted = Pasted(f"{X}\t{Y}\n1\t2\n2\t5\n4\t6.5\n7\t11")
    for subject in (Regression(Dataset.of(pasted, read_table(pasted)), PLAIN), generate(Recipe())):
        run = run_of(subject)
        assert_reproduces(run, executed(python_script(run, Driver())))


def test_names_cannot_break_out_of_a_script():
    name = "coding: x\nraise SystemExit\r\0'''\"\"\"\\"
    table = Table.of_numbers({name: [1, 2, 4, 5], "y": [2, 5, 6, 9]})
    run = run_of(Regression(Dataset(name, table), Spec(Factor("y"), (Term.of(name),))))
    assert_reproduces(run, executed(python_script(run, Driver())))


def test_many_data_go_beside_the_script(tmp_path):
    run = run_of(generate(Recipe(rows=11_000)))
    with pytest.raises(ValueError, match="saves the data beside"):
        python_script(run, Driver())
    save_script(run, tmp_path / "fit.py", Driver())
    assert_reproduces(run, runpy.run_path(str(tmp_path / "fit.py")))


def test_the_script_of_a_function():
    run = run_of(ConvexFunction("ravine", 3), method=RAlgorithm(alpha=2.5), start=(1.0, 5.0, -2.0))
    assert np.array_equal(executed(python_script(run, Driver()))["result"].x, run.result.point)


def test_data_with_fit_has_every_row_and_every_reason(dataset):
    run = run_of(Regression(dataset, PLAIN))
    grid = fitted_grid(run)
    columns = {name: cells[:] for name, cells in zip(grid.header, grid.columns, strict=True)}
    assert list(columns) == ["Row", X, GROUP, "=1+1", Y, f"Fitted {Y}", "Residual", "Left out because"]
    assert {
        int(row): why for row, why in zip(columns["Row"], columns["Left out because"], strict=True) if why
    } == {
        2: "excluded by you",
        7: f"“{X}” is missing",
        10: f"“{X}” is unreadable: broken",
        22: "excluded by you",
    }
    assert (columns[X][8], columns[GROUP][0]) == ("broken", "north")
    used = ~np.isnan(columns["Residual"])
    line = run.fit.intercept + run.fit.coef[0] * dataset.table[X].values
    assert used.sum() == 36
    assert columns[f"Fitted {Y}"][used] == pytest.approx(line[used])
    assert columns["Residual"][used] == pytest.approx((columns[Y] - line)[used])


def test_the_trace_names_the_rows_of_each_node(dataset):
    run = run_of(Regression(dataset, PLAIN), method=NodalCoordinate())
    grid = trace_grid(run)
    last = {name: cells[len(grid) - 1] for name, cells in zip(grid.header, grid.columns, strict=True)}
    assert [last["Intercept"], last[X], last["Q"]] == pytest.approx([*run.fit.point, run.fit.objective])
    assert last["Passes through"] == ", ".join(map(run.design.row_name, sorted(run.fit.basis)))


def test_every_export_says_that_a_fit_is_not_proved(dataset):
    run = run_of(Regression(dataset, PLAIN), method=RAlgorithm(maxitn=1, finish=False))
    texts = [fitted_grid(run).notes[0], trace_grid(run).notes[0], python_script(run, Driver())]
    assert not run.fit.optimal
    for text in (*texts, report_html(run, Driver())):
        assert "Stopped within" in text or "Not proved optimal" in text


def test_the_report_has_every_part_and_keeps_names_as_text(dataset):
    run = run_of(Regression(dataset, RICH))
    html = report_html(run, Driver())
    for part in ("Objective", "Coefficients", "Proof of optimality", "Data", "Rows left out", "Settings"):
        assert f"<h2>{part}</h2>" in html
    assert "is unreadable: broken" in html and f"{run.fit.lower_bound:.15g}" in html
    assert escape(X) in html and X not in html


@pytest.mark.parametrize("length", [1, 2, MOST_FRAMES, MOST_FRAMES + 1, 200_000])
def test_a_replay_runs_from_the_start_to_the_end(length):
    rows = replay_rows(length)
    assert (rows[0], rows[-1], len(rows)) == (0, length - 1, min(length, MOST_FRAMES))
    assert rows == sorted(set(rows))


@pytest.mark.parametrize(
    "name", ["panel-by-year.csv", "filtered.xlsx", "merged-header.xlsx", "race.csv", "base.dta", "base.zip"]
)
def test_a_script_repeats_the_reading_and_the_roles(name):
    dataset = Dataset.of(REPORTED / name, read_table(REPORTED / name, ImportOptions(hidden_rows="skip")))
    spec = default_spec(dataset.table)
    lags = [Term.of(spec.response.column, lag=1)] if spec.time else []
    run = run_of(Regression(dataset, replace(spec, terms=(*spec.terms, *lags))))
    script = python_script(run, Driver())
    assert "read_table" in script
    assert_reproduces(run, executed(script))
