"""Projects and scripts that version 0.1.0 wrote must open and run in every later one."""

import json
import runpy
from dataclasses import asdict

import numpy as np
import pytest

from ralg_gui.model.project import read_project, write_project
from ralg_gui.model.run import perform
from solvers.driver import Driver
from tests.oracles import DATA
from tests.projects import plain
from tests.user import page_id

RELEASED = DATA / "released"
PROJECTS = sorted(RELEASED.glob("*.ralg"))
SCRIPTS = json.loads((RELEASED / "scripts.json").read_text())


def assert_same_document(document, stored, manifest, members):
    parameters = stored["method"]["parameters"]
    assert {name: getattr(document.method, name) for name in parameters} == parameters
    assert (document.method.name, document.notes) == (stored["method"]["name"], stored["notes"])
    assert list(document.start or ()) == (stored["start"] or [])
    assert vars(document.inference).items() >= stored["inference"].items()
    if stored["regression"] is None:
        assert vars(document.subject).items() >= stored["function"].items()
        return
    dataset, spec = manifest["datasets"][stored["regression"]["dataset"]], stored["regression"]["spec"]
    assert asdict(document.subject.spec.criterion).items() >= spec["criterion"].items()
    assert len(document.subject.spec.terms) == len(spec["terms"])
    assert document.subject.dataset.excluded == set(members.get(dataset["excluded"] or "", ()))
    for position in manifest["tables"][dataset["table"]]["columns"]:
        column = manifest["columns"][position]
        values = document.subject.dataset.table[column["name"]].values
        np.testing.assert_array_equal(values, members[column["values"]])


@pytest.mark.parametrize("path", PROJECTS, ids=lambda path: path.stem)
def test_a_project_opens_with_all_that_its_file_holds(path):
    project = read_project(path)
    with np.load(path) as members:
        manifest = json.loads(members["project.json"])
        assert (manifest["version"], manifest["current"]) == (1, project.current)
        assert project.view.page == page_id(manifest["view"]["page"])
        assert_same_document(project.document, manifest["document"], manifest, members)
        for run, stored in zip(project.runs, manifest["runs"], strict=True):
            assert_same_document(run.document, stored["document"], manifest, members)
            result = stored["fit"] or stored["minimum"]
            assert (run.name, run.shown, run.goodness) == (
                stored["name"],
                stored["shown"],
                stored["goodness"],
            )
            for name in ("objective", "lower_bound", "optimal", "iterations"):
                assert getattr(run.result, name) == result[name]
            np.testing.assert_array_equal(run.result.point, members[result["point"]])
            for name, member in result["trace"]["columns"].items():
                np.testing.assert_array_equal(run.result.trace[name], members[member])
            if stored["inference"] and stored["inference"]["se"]:
                np.testing.assert_array_equal(run.inference.se, members[stored["inference"]["se"]])


@pytest.mark.parametrize("path", PROJECTS, ids=lambda path: path.stem)
def test_a_project_saves_whole_and_its_runs_repeat(path, tmp_path):
    project = read_project(path)
    write_project(project, tmp_path / path.name)
    assert plain(read_project(tmp_path / path.name)) == plain(project)
    for run in project.runs:
        again = perform(run.document, Driver()).result
        slack = 1e-5 if run.fit is None else 0
        assert again.objective == pytest.approx(run.result.objective, rel=1e-7, abs=slack)
        assert again.optimal == run.result.optimal


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script_gives_its_result(name, monkeypatch):
    monkeypatch.chdir(RELEASED)
    names, expected = runpy.run_path(name), SCRIPTS[name]
    result = names.get("fit") or names["result"]
    assert result.objective == pytest.approx(expected["objective"], rel=1e-9, abs=1e-9)
    assert result.point == pytest.approx(expected["point"], rel=1e-5, abs=1e-5)
    assert result.optimal == expected["optimal"]
    if "published" in name:
        assert (result.iterations, result.evaluations) == (expected["iterations"], expected["evaluations"])
