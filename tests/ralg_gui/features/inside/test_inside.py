import numpy as np
import pytest

from solvers.picture import Image
from solvers.trace import StepKind
from tests.analyst import run_from_a_corner
from tests.user import mark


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
    ellipse = mark(page.canvases[0], "ellipse")
    offsets = plane.point_at(np.column_stack([ellipse.x, ellipse.y])) - trace.point[3]
    assert np.linalg.norm(np.linalg.solve(trace["B"][3], offsets.T), axis=0) == pytest.approx(trace["h"][3])
    trials = mark(page.canvases[0], "trial-steps")
    assert plane.point_at(np.array([trials.x[-1], trials.y[-1]])) == pytest.approx(trace.point[3])
    circle = mark(page.canvases[1], "ellipse")
    assert np.hypot(circle.x, circle.y) == pytest.approx(1)
    assert "stretched by α" in page.timeline.story.text()
    user.command("To the end")
    assert trace.kind[-1] == StepKind.FINISH and page.timeline.story.text().startswith("The finish")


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
