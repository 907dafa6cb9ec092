import numpy as np
import pytest
from PySide6.QtCore import Qt

from solvers.methods import METHODS
from solvers.picture import ColourRole, Line, Text
from tests.analyst import open_generated, run_from_a_corner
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


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_f_and_fr_of_the_run_on_show_are_named_and_have_room_among_any_number_of_runs(user, theme):
    if theme == "dark":
        user.command("Dark theme")
    user.command("Stack loss")
    canvas = user.solve.convergence.canvas
    for name in [
        *sorted(METHODS.keys() - {"auto", "least-squares", "glad", "mm", "r-algorithm"}),
        "r-algorithm",
    ]:
        user.choose(user.sidebar.solver.method, METHODS[name].title)
        user.command("Run")
        user.command("Previous iteration")
        user.command("To the end")
        assert canvas.plot_size[1] >= 200 and user.window.size().toTuple() == (1280, 720)
    trace, tracks = user.run.result.trace, user.state.timeline.playback.tracks
    f, record = mark(canvas, "objective"), mark(canvas, f"record-{user.run.colour}")
    assert f.y[:10] == pytest.approx(trace.f[:10] - user.run.result.objective)
    assert record.y[:10] == pytest.approx(trace.record[:10] - user.run.result.objective)
    assert (f.label, record.label) == ("its f = Q", "its record fr")
    assert f.alpha == 1 and f.colour is ColourRole.TEXT and record.width > 2 * f.width
    assert len({mark(canvas, f"rows-{track.colour}").symbol for track in tracks}) == len(tracks) == 8


def test_a_replay_grows_the_curves_inside_axes_that_stand_still(user):
    run_from_a_corner(user, "Wages", "r-algorithm")
    canvas, timeline = user.solve.convergence.canvas, user.state.timeline
    box = canvas.visible_box
    for row in (0, 5, 20):
        timeline.seek(row)
        user.settle()
        assert mark(canvas, "objective").x.tolist() == list(range(row + 1))
        assert mark(canvas, f"record-{user.run.colour}").x[-1] == row and canvas.visible_box == box


def test_the_map_follows_the_path_into_the_minimum(user):
    canvas = run_from_a_corner(user, "Wages", "r-algorithm")
    whole, widths = canvas.visible_box, []
    user.click(user.solve.surface.follow)
    for row in range(0, user.state.timeline.last + 1, 4):
        user.state.timeline.seek(row)
        user.settle()
        box = canvas.visible_box
        for each in (mark(canvas, "optimum"), mark(canvas, f"point-{user.run.colour}")):
            assert box.left < each.x < box.right and box.bottom < each.y < box.top
        assert canvas.contour_data.surface.box == pytest.approx(box)
        widths.append(box.half_size[0])
    assert widths == sorted(widths, reverse=True) and widths[-1] < 1e-4 * widths[0]
    user.command("Follow the path")
    assert canvas.visible_box == pytest.approx(whole)


def test_a_node_of_many_lines_leaves_the_path_in_sight(user):
    open_generated(user, rows=300, predictors=40)
    user.choose(user.sidebar.solver.method, METHODS["r-algorithm"].title)
    user.command("Run")
    canvas = user.solve.surface.canvas
    ids, path = [each.id for each in canvas.picture.marks], mark(canvas, f"path-{user.run.colour}")
    assert len(mark(canvas, "node-lines").x) == 16 and mark(canvas, "node-lines").label.startswith(
        "8 of the 41"
    )
    assert ids.index("node-lines") < ids.index(f"casing-{user.run.colour}") < ids.index(path.id)
    assert max(np.ptp(path.x), np.ptp(path.y)) > 0.1 * canvas.visible_box.half_size.max()
    assert mark(canvas, "nodal-lines").colour != mark(canvas, "contours").colour


def test_the_predictors_take_the_room_that_the_runs_leave(user):
    open_generated(user, rows=100, predictors=40)
    predictors, bar = user.sidebar.data.predictors, user.window.sidebar.verticalScrollBar()
    alone = predictors.height()
    assert alone > 9 * predictors.sizeHintForRow(0) and bar.maximum() == 0
    for kind in ("Median", "Least squares", "Huber", "Median"):
        user.choose(user.sidebar.model.kind, kind)
        user.command("Run")
    assert predictors.height() < alone and bar.maximum() == 0
    assert user.sidebar.runs.list.verticalScrollBar().maximum() == 0
    user.window.resize(1280, 1600)
    user.settle()
    assert predictors.verticalScrollBar().maximum() == 0


def test_in_a_slice_the_lit_lines_pass_through_the_moving_point(user):
    canvas = run_from_a_corner(user, "Stack loss", "nodal")
    user.state.timeline.seek(2)
    user.settle()
    lines, point = mark(canvas, "node-lines"), mark(canvas, "point-0")
    assert lines.label == "lines met so far"
    assert [lines.x.reshape(2, 2).mean(axis=1), lines.y.reshape(2, 2).mean(axis=1)] == [
        pytest.approx(point.x),
        pytest.approx(point.y),
    ]
