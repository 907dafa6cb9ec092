import numpy as np
import pytest
from PySide6.QtCore import Qt

from ralg_gui.features.lessons.scripts import bundled_scripts
from ralg_gui.features.lessons.widgets import LessonBar, NotesDialog
from ralg_gui.features.solve.race import RaceDialog
from ralg_gui.ui.theme import CURRENT_THEME
from solvers.methods import METHODS
from solvers.picture import ColourRole, Image, Line, Text
from solvers.trace import StepKind
from tests.user import mark


def run_from_a_corner(user, example, method):
    """Returns the surface, in plain coordinates."""
    user.command(example)
    surface = user.window.solve.surface
    box = surface.canvas.visible_box
    user.choose(user.sidebar.solver.method, METHODS[method].title)
    user.click_plot(surface.canvas, *(box.centre + 0.8 * box.half_size * [-1, 1]))
    user.command("Run")
    return surface.canvas


def lit(canvas, kind):
    return [
        each for each in canvas.picture.marks if each.colour is ColourRole.SELECTED and isinstance(each, kind)
    ]


def go_to_step(user, lesson, number):
    user.command(lesson)
    for _ in range(number - 1):
        user.command("Next step")
    return user.run


@pytest.mark.parametrize("title", [script["title"] for script in bundled_scripts()])
def test_every_lesson_plays_to_its_end(user, title):
    user.command(title)
    bar, timeline = user.window.findChild(LessonBar), user.state.timeline
    for position, step in enumerate(bar.lesson.steps):
        if position:
            user.click(bar.next)
        assert (bar.text.text(), user.window.pages.current_title) == (step.text, step.page)
        assert [run.document.method for run in user.state.runs] == list(step.methods)
        if step.row is not None:
            assert timeline.position == step.row < timeline.last
        timeline.speed = 1000
        user.wait_until(lambda: not timeline.playing)
        user.settle()
        assert user.message() is None
    assert not bar.next.isEnabled()


def test_the_lessons_claims_hold(user):
    clean = go_to_step(user, "One outlier against least squares", 1).result.point
    assert go_to_step(user, "One outlier against least squares", 3).result.point == pytest.approx(clean)
    slopes = [go_to_step(user, "Where LAD fails", step).result.point[1] for step in (1, 2, 3)]
    assert slopes[0] > 0.8 and slopes[1] < 0.1 and slopes[2] > 0.8
    assert go_to_step(user, "Ties and flat minima", 1).fit.unique is False
    go_to_step(user, "Ties and flat minima", 3)
    user.command("To the end")
    assert user.window.solve.timeline.story.text().startswith("A tie")
    assert "and 3 more" in user.window.result.notes.text()
    assert go_to_step(user, "The lasso's corners", 2).result.point.all()
    assert (go_to_step(user, "The lasso's corners", 3).result.point != 0).tolist() == [True, False]
    assert mark(user.window.solve.surface.canvas, "a slope is zero")
    assert go_to_step(user, "The many minima of generalised LAD", 2).result.point[1] == pytest.approx(
        1, abs=0.1
    )


def test_clicked_start_is_where_the_run_begins_and_the_path_lies_on_nodal_lines(user):
    canvas = run_from_a_corner(user, "Wages", "nodal")
    path, plane = mark(canvas, user.run.title), canvas.contour_data.sliced.plane
    points = plane.point_at(np.column_stack([path.x, path.y]))
    assert points[0] == pytest.approx(user.session.document.start)
    problem = user.session.design.problem
    on_line = np.abs([problem.residuals(point) for point in points]) < 1e-9
    assert len(points) > 3
    assert (on_line[1:-1] & on_line[2:]).any(axis=1).all()


@pytest.mark.parametrize("example", ["Wages", "Stack loss"])
def test_profile_bottoms_out_at_the_next_node_and_slopes_are_the_objectives(user, example):
    run_from_a_corner(user, example, "nodal")
    page, trace, problem = user.page("Inside"), user.run.result.trace, user.session.design.problem
    row = max(
        k
        for k in range(1, len(trace))
        if trace.f[k] < trace.f[k - 1] - 1e-9 and trace["basis"][k - 1].min() >= 0
    )
    user.state.timeline.seek(row)
    user.settle()
    curve = page.canvases[1].picture.marks[0]
    assert curve.x[curve.y.argmin()] == pytest.approx(1)
    assert curve.y.min() == pytest.approx(trace.f[row])
    leaving, entering = (user.session.design.row_name(trace[name][row]) for name in ("leaving", "entering"))
    move = trace.point[row] - trace.point[row - 1]
    move *= 1e-6 / abs(problem.design([trace["leaving"][row]]) @ move)
    slope = (problem.objective(trace.point[row - 1] + move) - trace.f[row - 1]) / 1e-6
    story = page.timeline.story.text()
    assert (
        f"lets go of {leaving}, along a line of slope {slope:.4g}, and stops at {entering}".replace("-", "−")
        in story
    )
    user.command("To the end")
    assert "No line descends" in page.timeline.story.text()
    assert ("exact" in page.canvases[0].picture.note) == (problem.m > 2)


def test_ellipse_is_that_of_b_and_a_circle_in_the_dilated_space(user):
    canvas = run_from_a_corner(user, "Wages", "r-algorithm")
    trace, plane = user.run.result.trace, canvas.contour_data.sliced.plane
    page = user.page("Inside")
    user.state.timeline.seek(3)
    user.settle()
    ellipse = mark(page.canvases[0], "ellipse of B")
    offsets = plane.point_at(np.column_stack([ellipse.x, ellipse.y])) - trace.point[3]
    assert np.linalg.norm(np.linalg.solve(trace["B"][3], offsets.T), axis=0) == pytest.approx(trace["h"][3])
    trials = mark(page.canvases[0], "trial steps")
    assert plane.point_at(np.array([trials.x[-1], trials.y[-1]])) == pytest.approx(trace.point[3])
    circle = mark(page.canvases[1], "ellipse of B")
    assert np.hypot(circle.x, circle.y) == pytest.approx(1)
    assert "stretched by α" in page.timeline.story.text()
    user.command("To the end")
    assert trace.kind[-1] == StepKind.FINISH and page.timeline.story.text().startswith("The finish")


def test_a_point_lights_its_line_and_a_place_on_the_map_is_a_line_in_the_data(user):
    user.command("Wages")
    surface, fit = user.window.solve.surface.canvas, user.window.solve.fit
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
    fit, table = user.window.solve.fit, user.session.regression.dataset.table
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
    fit = user.window.solve.fit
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
        assert mark(user.window.solve.convergence.canvas, track.title)
    assert user.run.result.method.name == "nodal" and "changed since" not in user.banner
    assert user.window.statusBar().currentMessage().startswith("1. Nodal descent: optimal")
    user.command("Sweep alpha")
    titles = sorted(track.title for track in user.state.timeline.playback.tracks)
    assert titles == ["alpha = 1.5", "alpha = 2", "alpha = 3", "alpha = 4"]


def test_side_view_turns_and_from_above_is_the_map(user):
    canvas = run_from_a_corner(user, "Wages", "nodal")
    page = user.page("Side view")
    turn = page.turn.value()
    user.drag(page.canvas, (0, 0.5), (0.5, 0.5))
    assert page.turn.value() < turn
    page.turn.setValue(0)
    page.tilt.setValue(90)
    user.settle()
    frame, flat, seen = canvas.contour_data.frame, mark(canvas, "optimum"), mark(page.canvas, "optimum")
    assert [seen.x[0], seen.y[0]] == pytest.approx(([flat.x, flat.y] - frame.centre) / frame.half_size)
    (image,) = [each for each in page.canvas.picture.marks if isinstance(each, Image)]
    assert np.nanmin(image.values) == pytest.approx(user.run.result.objective, rel=0.01)


def test_notes_make_a_lesson_that_replays_a_kept_run(user):
    run_from_a_corner(user, "Wages", "nodal")
    user.state.runs.update(user.run.number, name="Walk")
    user.choose(user.sidebar.model.kind, "Quantile")
    user.command("Write notes for a lesson")
    dialog = user.window.findChild(NotesDialog)
    dialog.text.setPlainText("<b>Look</b>\n\nWalk: watch this")
    user.click(dialog.confirm)
    assert user.window.findChild(LessonBar).text.text() == "<b>Look</b>"
    user.command("Next step")
    assert user.state.timeline.playing and user.state.fresh_run.name == "Walk"


def test_presentation_enlarges_and_returns(user):
    user.command("Wages")
    user.command("Presentation")
    assert CURRENT_THEME.theme.scale > 1 and not user.sidebar.isVisible()
    user.command("Presentation")
    assert CURRENT_THEME.theme.scale == 1 and user.sidebar.isVisible()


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
    solve = user.window.solve
    solve.fit.setFocus()
    user.command("One plot alone")
    assert [each.isVisible() for each in (solve.surface, solve.convergence, solve.fit)].count(True) == 1
    user.command("One plot alone")
    assert solve.surface.isVisible() and solve.convergence.isVisible() and solve.fit.isVisible()
