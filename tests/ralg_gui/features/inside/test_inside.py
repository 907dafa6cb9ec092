import numpy as np
import pytest

from solvers import RAlgorithm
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
    user.command("To the start")
    user.state.timeline.seek(row)
    user.settle()
    curve, move = mark(page.canvases[1], "profile"), trace.point[row] - trace.point[row - 1]
    length = np.sqrt(np.mean((problem.design() @ move) ** 2))
    assert curve.x[curve.y.argmin()] == pytest.approx(length)
    assert curve.y.min() == pytest.approx(trace.f[row])
    leaving, entering = (user.session.design.row_name(trace[name][row]) for name in ("leaving", "entering"))
    nudge = 1e-7 * move / length
    slope = (problem.objective(trace.point[row - 1] + nudge) - trace.f[row - 1]) / 1e-7
    back = (problem.objective(trace.point[row] - nudge) - trace.f[row]) / 1e-7
    # One unit: the sentence, the profile's own rise, its note, and the arrow back along the same line.
    assert np.diff(np.interp([0, 0.01 * length], curve.x, curve.y)) / (0.01 * length) == pytest.approx(slope)
    assert page.canvases[1].picture.note.startswith(f"slope {slope:.3g}".replace("-", "−"))
    assert f"−{back:.3g}" in page.canvases[1].picture.note
    assert f"+{back:.3g}" in [each.text for each in page.canvases[0].picture.marks if each.id == "slope"]
    story = page.timeline.story.text()
    assert (
        f"lets go of {leaving}, with Q at a slope of {slope:.3g}, and goes on to {entering}".replace("-", "−")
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


def vector(canvas, id):
    """Of an arrow, from its tail to the tip of its head."""
    shaft, head = mark(canvas, id), mark(canvas, f"{id}-head")
    return np.array([head.x[0] - shaft.x[0], head.y[0] - shaft.y[0]])


def cosine(one, other):
    return one @ other / np.linalg.norm(one) / np.linalg.norm(other)


@pytest.mark.parametrize("example", ["Wages", "Stack loss"])
def test_the_stretch_is_drawn_along_the_difference_of_both_subgradients(user, example):
    run_from_a_corner(user, example, "r-algorithm")
    trace, canvas = user.run.result.trace, user.page("Inside").canvases[1]
    for row in (1, 4, 12):
        user.state.timeline.seek(row)
        user.settle()
        old, new, difference = (vector(canvas, id) for id in ("old-subgradient", "subgradient", "difference"))
        seen = trace["subgradient"][[row - 1, row]] @ trace["B"][row]
        assert difference == pytest.approx(new - old)
        assert cosine(old, new) == pytest.approx(cosine(*seen))
        assert np.linalg.norm(new) / np.linalg.norm(old) == pytest.approx(
            np.divide(*np.linalg.norm(seen, axis=1)[::-1])
        )
        # The method's own η is that difference, and the last circle is α times as long along it.
        assert cosine(trace["dilation"][row], seen[1] - seen[0]) == pytest.approx(1)
        outline = np.column_stack([mark(canvas, "stretch").x, mark(canvas, "stretch").y])
        lengths = np.linalg.norm(outline, axis=1)
        assert (lengths.min(), lengths.max()) == pytest.approx((1, 2), abs=0.01)
        assert abs(cosine(outline[lengths.argmax()], difference)) > 0.999
        # The move lies in the plane that is shown, so it has its true length there.
        move = np.linalg.solve(trace["B"][row], trace.point[row] - trace.point[row - 1]) / trace["h"][row]
        assert np.linalg.norm(vector(canvas, "direction")) == pytest.approx(np.linalg.norm(move))


def test_the_published_method_is_drawn_in_its_raw_coordinates(user):
    user.command("Wages")
    assert user.solve.surface.centred.isChecked()
    user.session.edit("Publish", method=RAlgorithm.published(), start=(14.0, 0.0))
    user.command("Run")
    user.command("To the start")
    for canvas in (user.solve.surface.canvas, user.page("Inside").canvases[0]):
        ellipse = mark(canvas, "ellipse")
        assert canvas.picture.x.label == "Intercept"
        assert np.hypot(ellipse.x - 14, ellipse.y) == pytest.approx(1)
    assert canvas.picture.equal_scales
