import itertools
import json
import random
import zipfile
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from ralg_gui.command.main import main
from ralg_gui.model.coefficients import coefficient_grid
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document, same_problem
from ralg_gui.model.examples import examples
from ralg_gui.model.project import Project, archive, read_project, schema, write_project
from ralg_gui.model.run import perform
from ralg_gui.model.spec import Factor, Spec, Term
from ralg_gui.tables.table import Table
from solvers import Criterion, GladSearch, Refusal
from solvers.driver import Cancelled, Driver
from solvers.methods import METHODS
from solvers.trace import Recorder
from tests.hard_cases import CASES, hard_case
from tests.projects import full_project, members_of, mutate, npy, plain, traced, write_members

CRITERIA = (Criterion(), Criterion(p=2), Criterion(rho="arctan"), Criterion(loss="mm"))
SAMPLE = Path(__file__).parents[3] / "data" / "released" / "harvest.ralg"


@pytest.fixture(scope="module")
def project():
    return full_project()


@pytest.fixture
def saved(project, tmp_path):
    write_project(project, tmp_path / "work.ralg")
    return tmp_path / "work.ralg"


def rewrite(path, change):
    members = members_of(path)
    manifest = json.loads(members["project.json"])
    change(manifest, members)
    write_members(path, members | {"project.json": json.dumps(manifest)}, zipfile.ZIP_DEFLATED)


def test_every_bit_comes_back(project, saved):
    assert plain(read_project(saved)) == plain(project)


@pytest.mark.parametrize("method", METHODS.values())
def test_every_method_is_stored_with_its_trace(method, tmp_path):
    assert {each.name for each in fields(method)} == set(method.parameters())
    wages = examples()["wages"].load()
    changes = {}, {"p": 2}, {"rho": "arctan"}, {"loss": "mm"}
    criteria = [replace(wages.spec.criterion, **change) for change in changes]
    criterion = next(each for each in criteria if method().refusal(each) is None)
    document = Document(replace(wages, spec=replace(wages.spec, criterion=criterion)), method())
    project = Project(document, (traced(document),))
    write_project(project, tmp_path / "a.ralg")
    assert plain(read_project(tmp_path / "a.ralg")) == plain(project)


def test_records_have_every_field_of_their_values(project):
    """A field that is added to a value, and not to its record, would be lost in silence."""
    run = project.runs[2]
    dataset = run.design.dataset
    for value, record, stored_otherwise in (
        (dataset, schema.DatasetRecord, set()),
        (dataset.table, schema.TableRecord, set()),
        (dataset.table.columns[0], schema.ColumnRecord, set()),
        (run.document, schema.DocumentRecord, {"subject", "options", "results"}),
        (run, schema.RunRecord, {"design", "result", "number", "label", "unidentified", "advice"}),
        (run.result, schema.FitRecord, set()),
        (run.result.trace, schema.TraceRecord, set()),
        (run.inference, schema.InferenceRecord, set()),
    ):
        assert {each.name for each in fields(value)} - set(record.model_fields) == stored_otherwise


def test_what_runs_share_is_stored_once_and_shared_again(saved):
    manifest = json.loads(members_of(saved)["project.json"])
    assert [len(manifest[part]) for part in ("datasets", "tables", "columns")] == [2, 2, 7]
    project = read_project(saved)
    fresh = [same_problem(run.document.subject, project.document.subject) for run in project.runs]
    assert fresh == [False, False, True, True]
    assert project.runs[2].design.problem.X is project.runs[3].design.problem.X


def test_the_same_work_gives_the_same_bytes(saved, tmp_path):
    write_project(read_project(saved), tmp_path / "again.ralg")
    assert (tmp_path / "again.ralg").read_bytes() == saved.read_bytes()


def test_numpy_and_json_alone_can_read_it(project, saved):
    with np.load(saved, allow_pickle=False) as file:
        manifest = json.loads(file["project.json"], parse_constant=pytest.fail)
        assert (file[manifest["runs"][2]["fit"]["point"]] == project.runs[2].result.point).all()


def test_the_sample_of_version_1_still_opens():
    project = read_project(SAMPLE)
    run = project.runs[project.current]
    assert project.document.notes == "Перший рядок.\nSecond line."
    assert project.document.method.alpha == 2.5
    assert run.design.dataset.table["<b>rain</b>"].text(9) == "<0,05"
    assert run.design.problem.objective(run.result.point) == pytest.approx(run.result.objective, rel=1e-12)
    assert perform(run.document, Driver()).result.objective == pytest.approx(run.result.objective, rel=1e-9)


def test_a_file_name_that_is_no_text_does_not_block_saving(project, tmp_path):
    regression = project.document.regression
    odd = replace(
        regression, dataset=replace(regression.dataset, name="caf\udce9.csv", source="/caf\udce9.csv")
    )
    write_project(Project(Document(odd)), tmp_path / "a.ralg")
    assert read_project(tmp_path / "a.ralg").document.title == "caf?.csv"


def test_the_command_fits_a_project(project, saved, capsys):
    assert main(["fit", str(saved), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["objective"] == pytest.approx(project.runs[2].result.objective, rel=1e-9)
    assert answer["rows_used"] == project.runs[2].design.problem.n
    assert main(["fit", str(saved), "--decimal", "comma"]) == 2
    assert "no options for reading" in capsys.readouterr().err


def _column(manifest, name):
    return next(each for each in manifest["columns"] if each["name"] == name)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m, _: m.update(version=3, document="anew"), "newer version.*version 3"),
        (lambda m, _: m["document"]["method"].update(name="magic"), "newer version.*magic"),
        (lambda m, _: m["document"]["method"]["parameters"].update(zeta=1), "newer version.*zeta"),
        (lambda m, _: m["document"]["regression"]["spec"]["criterion"].update(zeta=1), "newer version.*zeta"),
        (lambda m, _: m["document"]["method"]["parameters"].update(alpha=-1), "damaged.*alpha must be"),
        (lambda m, _: m.update(format="other"), "no ralg-gui project"),
        (lambda m, _: m.update(current=9), "damaged.*run on show"),
        (lambda m, _: m["datasets"][0].update(label="gone"), "damaged.*label"),
        (lambda m, f: f.pop(m["columns"][0]["values"]), "damaged.*missing"),
        (
            lambda m, f: f.update({_column(m, "soil")["values"]: npy(np.full(40, 3.0))}),
            "damaged.*no category",
        ),
        (lambda m, f: f.update({_column(m, "w")["values"]: npy(np.ones(40, object))}), "damaged.*wrong type"),
        (lambda m, f: f.update({m["runs"][2]["fit"]["point"]: npy(np.ones(2))}), "damaged.*wrong shape"),
        (lambda m, _: m.update(runs=m["runs"][:1] * 1001), "at most 1000"),
        (lambda m, _: m["document"].update(start=[0] * 2_100_000), "past the limits.*values"),
        (lambda m, _: m["document"].update(start=[None] * 20_000), "damaged.*20,000 faults"),
        (lambda _, f: f.update(padding=bytes(80_000_000)), "past the limits.*unpack"),
    ],
)
def test_faults_are_named(saved, change, message):
    rewrite(saved, change)
    with pytest.raises(ValueError, match=message):
        read_project(saved)


def test_an_array_that_claims_terabytes_is_refused_unread(saved):
    def change(manifest, members):
        name = manifest["columns"][0]["values"]
        members[name] = members[name].replace(b"(40,), }" + b" " * 11, b"(4000000000000,), }")

    rewrite(saved, change)
    with pytest.raises(ValueError, match="wrong length"):
        read_project(saved)


def test_a_parameter_that_is_not_stored_has_its_default(saved):
    rewrite(saved, lambda manifest, _: manifest["document"]["method"]["parameters"].clear())
    assert read_project(saved).document.method == METHODS["r-algorithm"]()


def test_files_that_are_no_projects_are_refused(tmp_path):
    (tmp_path / "text.ralg").write_text("x,y\n1,2\n")
    (tmp_path / "folder.ralg").mkdir()
    for name, message in (
        ("text", "no ralg-gui project"),
        ("folder", "not a file"),
        ("absent", "Cannot read"),
    ):
        with pytest.raises(ValueError, match=message):
            read_project(tmp_path / f"{name}.ralg")


def test_what_could_not_be_read_back_is_not_written(project, saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    with pytest.raises(ValueError, match="too large to save"):
        write_project(replace(project, current=0), saved)
    assert saved.read_bytes() == before


def test_stopping_leaves_the_old_file(project, saved):
    before, driver = saved.read_bytes(), Driver()
    driver.stop()
    with pytest.raises(Cancelled):
        write_project(replace(project, current=0), saved, driver)
    with pytest.raises(Cancelled):
        read_project(saved, driver)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_mutated_project_opens_whole_or_is_refused_clearly(saved, tmp_path):
    path, opened = tmp_path / "mutant.ralg", 0
    for seed in range(200):
        mutate(saved, path, random.Random(seed))
        try:
            project = read_project(path)
        except ValueError as error:
            assert str(error).startswith("“mutant.ralg”") and "\n" not in str(error)
            continue
        opened += 1
        for run in project.runs:
            assert len(coefficient_grid(run)) == len(run.result.point)
    assert 10 < opened < 150


@pytest.mark.parametrize("name", CASES)
def test_a_run_of_any_method_on_any_data_comes_back(name, tmp_path):
    case = hard_case(name)
    columns = {f"x{j}": column.astype(float) for j, column in enumerate(case["X"].T)}
    table = Table.of_numbers(
        columns | {"y": case["y"], "w": np.ones(len(case["y"])) * case.get("weights", 1)}
    )
    spec, runs = Spec(Factor("y"), tuple(map(Term.of, columns)), case.get("intercept", True), "w"), []
    for kind, stopped in itertools.product(METHODS.values(), (False, True)):
        method = kind(maxitn=5) if "maxitn" in kind.parameters() else kind()
        method = GladSearch(budget=0.05) if kind is GladSearch else method
        criterion = next(each for each in CRITERIA if method.refusal(each) is None)
        driver = Driver(Recorder())
        if stopped:
            driver.stop()
        document = Document(Regression(Dataset(name, table), replace(spec, criterion=criterion)), method)
        with suppress(Refusal):
            runs.append(perform(document, driver))
    project = Project(runs[0].document, tuple(runs))
    write_project(project, tmp_path / "work.ralg")
    assert plain(read_project(tmp_path / "work.ralg")) == plain(project)
