"""Races and sweeps, and what the verdict says of a method's own progress."""

import numpy as np
import pytest

import solvers
from ralg_gui.features.solve.race import RaceDialog
from ralg_gui.model.convergence import standings
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples, generate
from ralg_gui.model.run import perform
from ralg_gui.model.spec import default_spec
from ralg_gui.model.verdict import tone, verdict
from ralg_gui.tables.table import Table
from solvers import RAlgorithm
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.samples import Recipe
from solvers.trace import Recorder
from tests.analyst import click_cell, columns


@pytest.fixture(scope="module")
def wide():
    return generate(Recipe(rows=1000, predictors=199))


def test_a_race_starts_all_from_one_point_and_replays_to_the_end_of_the_longest(user):
    user.command("Wages")
    before = user.session.document
    user.command("Race")
    user.click(user.window.findChild(RaceDialog).confirm)
    timeline, table = user.state.timeline, user.solve.summary.table
    starts = np.array([track.trace.point[0] for track in timeline.playback.tracks])
    assert len(starts) == 3 and np.ptp(starts, axis=0) == pytest.approx([0, 0], abs=1e-9)
    assert user.session.document is before and "changed since" not in user.banner
    assert columns(table)["Run"] == [
        "1  Nodal descent",
        "2  Shor's r-algorithm",
        "–  Subgradient descent, maxitn = 200",
    ]
    assert user.run.title == "Nodal descent" and timeline.last == 200
    click_cell(user, table, 1)
    assert user.run.title == "Shor's r-algorithm"
    user.command("Run")
    assert table.grid.title == "Coefficients"


def test_a_sweep_ranks_by_the_evaluations_to_its_tolerance_and_keeps_the_users_parameters(user):
    user.command("Minimise a function")
    user.session.edit("Tune", method=RAlgorithm(q1=0.9, h0=3.0))
    before = user.session.document
    user.command("Sweep h0")
    assert user.session.document is before
    assert user.solve.summary.caption.text().startswith("Work to come within 0.001 of the minimum")
    maxquad, counts = ConvexFunction(), {}
    for h0 in (0.01, 0.1, 1.0, 10.0):
        values = []
        solvers.minimize(
            lambda x, values=values: values.append(maxquad(x)[0]) or maxquad(x),
            maxquad.start,
            RAlgorithm(q1=0.9, h0=h0),
        )
        counts[f"h0 = {h0:g}"] = 1 + int(np.argmax(np.array(values) <= maxquad.minimum + 1e-3))
    table = columns(user.solve.summary.table)
    names = [cell[3:] for cell in table["Shor's r-algorithm"]]
    assert names == sorted(counts, key=counts.get)
    # The trace counts whole iterations, which may go on for a few steps.
    assert table["Evaluations"] == pytest.approx([counts[name] for name in names], abs=3)


def test_a_stalled_run_says_so_and_wins_no_race(wide):
    stalled, sound = (perform(Document(wide, RAlgorithm(q1=q1)), Driver(Recorder())) for q1 in (0.9, 1.0))
    assert stalled.result.iterations < sound.result.iterations
    own = solvers.solve(stalled.design.problem, RAlgorithm(q1=0.9, finish=False))
    assert stalled.result.before_finish == pytest.approx(own.objective)
    assert own.objective - solvers.solve(stalled.design.problem, "newton").objective == pytest.approx(
        0.38, abs=0.005
    )
    _, headline, detail = verdict(stalled)
    assert (headline, tone(stalled)) == ("Optimal. The method itself stalled.", "doubt")
    assert "stalled 0.38 above the minimum after 128 iterations" in detail and "Raise q1 to 1" in detail
    assert "stall" not in str(verdict(sound)) and tone(sound) == "good"
    first, second = standings([stalled, sound]).places
    assert first.run is sound and second.evaluations is None


def test_a_stall_is_told_without_a_trace_and_advised_on_without_the_finish(wide):
    assert "stalled 0.38 above" in verdict(perform(Document(wide, RAlgorithm(q1=0.9)), Driver())).detail
    assert "Raise q1" in verdict(perform(Document(wide, RAlgorithm(q1=0.9, finish=False)), Driver())).detail
    assert "Raise q1" not in verdict(perform(Document(wide, RAlgorithm(finish=False)), Driver())).detail


def test_a_run_that_is_cut_short_says_how_far_it_came_before_the_finish():
    run = perform(Document(examples()["engel"].load(), RAlgorithm(maxitn=3)), Driver(Recorder()))
    left = run.result.trace.record[-2] - run.result.objective
    assert f"stopped {left:.0f} above the minimum after 3 iterations" in verdict(run).detail
    assert verdict(run).detail.endswith(
        "The finish did the rest. Raise the limit, or choose the automatic method."
    )


@pytest.mark.parametrize("method", [RAlgorithm(), RAlgorithm.published()], ids=["default", "published"])
def test_sound_runs_are_never_said_to_stall(method):
    subjects = [each.load() for each in examples().values()]
    subjects += [ConvexFunction(name) for name in ("maxquad", "shor", "ravine", "smooth-ravine")]
    exact = Table.of_numbers({"x": np.arange(9) / 7, "y": 3 + np.arange(9) / 3})
    subjects.append(Regression(Dataset("Exact", exact), default_spec(exact)))
    assert not [
        each for each in subjects if "stall" in str(verdict(perform(Document(each, method), Driver())))
    ]
