import re

import numpy as np
import pytest
from pyqtgraph import AxisItem

from ralg_gui.ui.pictures.shapes import outline_of
from solvers.picture import Image, Line
from tests.oracles import DATA
from tests.user import mark


def holds(box, x, y):
    return box.left < x < box.right and box.bottom < y < box.top


def test_highlighted_lines_meet_at_the_optimum(user):
    user.command("Wages")
    user.command("Run")
    canvas = user.solve.surface.canvas
    star, lines = mark(canvas, "optimum"), mark(canvas, "node-lines")
    assert holds(canvas.visible_box, star.x, star.y)
    (dx, dy), (x, y) = (np.diff(lines.x)[::2], np.diff(lines.y)[::2]), (lines.x[::2], lines.y[::2])
    assert (star.x - x) * dy - (star.y - y) * dx == pytest.approx([0, 0], abs=1e-9)
    assert sorted(mark(user.solve.fit, "basis").x) == [6.3, 9.86]


def test_engel_is_centred_until_told_otherwise(user):
    user.command("Engel")
    surface = user.solve.surface
    assert surface.canvas.picture.x.label == "fit at mean income"
    assert re.fullmatch(r"\d\d of 2\d\d lines", surface.canvas.picture.note)
    user.click(surface.centred)
    star = mark(surface.canvas, "optimum")
    assert (surface.canvas.picture.x.label, star.x, star.y) == (
        "Intercept",
        pytest.approx(81.48225),
        pytest.approx(0.5601806),
    )


def test_surface_is_redrawn_for_the_visible_range(user):
    user.command("Wages")
    surface = user.solve.surface
    before = surface.canvas.visible_box
    user.drag(surface.canvas, before.centre, before.centre + before.half_size / 2)
    (image,) = [each for each in surface.canvas.picture.marks if isinstance(each, Image)]
    assert image.box == pytest.approx(surface.canvas.visible_box)
    assert image.box.left < before.left
    user.click(surface.frame)
    assert surface.canvas.visible_box == pytest.approx(before)


def test_slice_through_any_two_coefficients(user):
    user.command("Stack loss")
    surface = user.solve.surface
    user.choose(surface.across, "ACIDCONC")
    user.choose(surface.up, "WATERTEMP")
    star = mark(surface.canvas, "optimum")
    assert "slice" in surface.canvas.picture.title
    assert (star.x, star.y) == pytest.approx((-0.06086957, 0.57391304))


def test_one_coefficient_is_a_curve(user):
    user.command("Wages")
    user.tick(user.sidebar.data.predictors, "subsistence")
    user.command("Run")
    curve = user.solve.surface.canvas.picture.marks[0]
    wages = user.session.design.problem.y
    assert isinstance(curve, Line)
    np.testing.assert_allclose(curve.y, np.abs(wages - curve.x[:, None]).sum(axis=1))


@pytest.mark.parametrize("name", ["tiny-y", "huge-x", "timestamp", "const-y", "lattice5000"])
def test_awkward_units_are_framed(user, name):
    user.open(DATA / "inputs" / f"{name}.csv")
    user.choose(user.sidebar.data.response, "y")
    user.command("Run")
    canvas = user.solve.surface.canvas
    star = mark(canvas, "optimum")
    assert holds(canvas.visible_box, star.x, star.y)
    assert canvas.viewport().rect().contains(canvas.pixel_at(star.x, star.y))


def test_convergence_shows_distance_or_the_objective(user):
    user.command("Engel")
    user.choose(user.sidebar.solver.method, "Shor")
    user.command("Run")
    panel, result = user.solve.convergence, user.run.result
    assert mark(panel.canvas, f"record-{user.state.timeline.playback.current.colour}").y[0] == pytest.approx(
        result.trace.f[0] - 17559.93265
    )
    user.click(panel.distance)
    user.choose(panel.clock, "time")
    np.testing.assert_array_equal(mark(panel.canvas, "objective").y, result.trace.f)
    np.testing.assert_array_equal(mark(panel.canvas, "objective").x, result.trace.seconds)


def test_clicking_a_point_selects_its_row(user):
    user.command("Wages")
    user.click_plot(user.solve.fit, 10.24, 13.5)
    assert user.session.selected_row == 3
    assert mark(user.solve.surface.canvas, "selected").label == "row 5"


def test_thinning_keeps_the_ends_and_the_extremes():
    values = np.random.default_rng(0).normal(size=100_003)
    kept = outline_of(values)
    assert len(kept) < 2_000
    assert {0, len(values) - 1, values.argmin(), values.argmax()} <= set(kept)


def test_an_axis_with_a_grid_keeps_room_for_its_end_labels(user):
    user.command("Engel")
    user.command("Run")
    canvas = user.solve.convergence.canvas
    (axis,) = [
        each for each in canvas.scene().items() if isinstance(each, AxisItem) and each.orientation == "left"
    ]
    assert canvas.picture.grid
    assert axis.boundingRect().height() == AxisItem.boundingRect(axis).height() + 16
