import numpy as np
import pytest
from PySide6.QtCore import Qt

from ralg_gui.features.solve.race import RaceDialog
from solvers.picture import ColourRole, Line, Text
from tests.analyst import run_from_a_corner
from tests.user import mark


def lit(canvas, kind):
    return [
        each for each in canvas.picture.marks if each.colour is ColourRole.SELECTED and isinstance(each, kind)
    ]


def test_clicked_start_is_where_the_run_begins_and_the_path_lies_on_nodal_lines(user):
    canvas = run_from_a_corner(user, "Wages", "nodal")
    path, plane = (
        mark(canvas, f"path-{user.state.timeline.playback.current.colour}"),
        canvas.contour_data.sliced.plane,
    )
    points = plane.point_at(np.column_stack([path.x, path.y]))
    assert points[0] == pytest.approx(user.session.document.start)
    problem = user.session.design.problem
    on_line = np.abs([problem.residuals(point) for point in points]) < 1e-9
    assert len(points) > 3
    assert (on_line[1:-1] & on_line[2:]).any(axis=1).all()


def test_a_point_lights_its_line_and_a_place_on_the_map_is_a_line_in_the_data(user):
    user.command("Wages")
    surface, fit = user.solve.surface.canvas, user.solve.fit
    plane = surface.contour_data.sliced.plane
    user.hover(fit, 6.3, 11.6)
    (line,) = lit(surface, Line)
    ends = np.column_stack([line.x, line.y])
    assert plane.point_at(ends) @ [1, 6.3] == pytest.approx([11.6, 11.6])
    place = ends[0] + 0.62 * (ends[1] - ends[0])
    user.hover(surface, *place)
    (pointed,) = lit(fit, Line)
    assert np.interp(6.3, pointed.x, pointed.y) == pytest.approx(11.6, abs=0.05)
    assert [each.text for each in lit(fit, Text)] == ["row 3"]


def test_dragging_a_point_is_one_undo_step_and_only_when_asked_for(user):
    user.command("Wages")
    fit, table = user.solve.fit, user.session.regression.dataset.table
    user.drag(fit, (6.3, 11.6), (6.5, 13))
    assert user.session.regression.dataset.table is table
    user.command("Run")
    user.command("Edit points")
    fit.reset_view()
    user.settle()
    user.drag(fit, (6.3, 11.6), (6.6, 19))
    moved = user.session.regression.dataset.table
    landed = fit.pixel_at(moved["subsistence"].values[1], moved["wage"].values[1])
    assert (landed - fit.pixel_at(6.6, 19)).manhattanLength() <= 2
    user.wait_until(lambda: user.banner.startswith("Optimal"))
    assert user.run.result.point[1] < 1.9
    user.command("Undo")
    assert user.session.regression.dataset.table is table


def test_adding_and_deleting_points(user):
    user.command("Wages")
    user.command("Edit points")
    fit = user.solve.fit
    user.click_plot(fit, 7, 19)
    assert user.session.design.problem.n == 11
    user.click_plot(fit, 10.24, 13.5)
    user.qtbot.keyClick(fit, Qt.Key.Key_Delete)
    user.settle()
    assert user.session.regression.dataset.excluded == {3}


def test_race_and_sweep_overlay_runs_from_one_start(user):
    user.command("Wages")
    user.command("Race")
    user.click(user.window.findChild(RaceDialog).confirm)
    tracks = user.state.timeline.playback.tracks
    assert {track.method.name for track in tracks} == {"nodal", "r-algorithm", "subgradient"}
    assert len({track.colour for track in tracks}) == 3
    for track in tracks:
        assert track.trace.point[0] == pytest.approx(user.session.document.start)
        assert mark(user.solve.convergence.canvas, f"record-{track.colour}").label == track.title
    assert user.run.result.method.name == "nodal" and "changed since" not in user.banner
    assert user.window.statusBar().currentMessage().startswith("1. Nodal descent: optimal")
    user.command("Sweep alpha")
    titles = sorted(track.title for track in user.state.timeline.playback.tracks)
    assert titles == ["alpha = 1.5", "alpha = 2", "alpha = 3", "alpha = 4"]


def test_slider_refits_a_quick_run_and_replaces_only_its_own(user):
    user.command("Engel")
    user.choose(user.sidebar.model.kind, "Quantile")
    user.command("Run")
    for tau in (0.76, 0.77):
        user.qtbot.keyClick(user.sidebar.model.form.fields["tau"].slider, Qt.Key.Key_Right)
        user.wait_until(lambda tau=tau: user.run.fit.criterion.tau == tau)
    assert [run.fit.criterion.tau for run in user.state.runs] == [0.75, 0.77]


def test_one_plot_alone_and_back(user):
    user.command("Wages")
    solve = user.solve
    solve.fit.setFocus()
    user.command("One plot alone")
    assert [each.isVisible() for each in (solve.surface, solve.convergence, solve.fit)].count(True) == 1
    user.command("One plot alone")
    assert solve.surface.isVisible() and solve.convergence.isVisible() and solve.fit.isVisible()
