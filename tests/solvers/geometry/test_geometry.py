import numpy as np
import pytest

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.geometry.framing import frame, valley_size
from solvers.geometry.plane import Box, Plane, predictor_means
from solvers.geometry.section import Section
from solvers.geometry.surface import function_surface, regression_surface
from solvers.problem import Problem

BOX = Box(-3.0, 4.0, -2.0, 5.0)
THROUGH = np.array([0.5, 1.0, -1.0])


def problem_with(criterion=None, n=60):
    random = np.random.default_rng(1)
    X = random.normal(2, 1, (n, 2))
    X[:5, 0] = 0
    return Problem.of(X, X @ [1, -1] + random.normal(size=n), criterion, weights=random.integers(0, 3, n))


def objective_on_grid(objective, plane, surface):
    return [[objective(plane.point_at(np.array([s, t]))) for s in surface.xs] for t in surface.ys]


@pytest.mark.parametrize(
    "criterion",
    [
        Criterion(),
        Criterion(tau=0.2, lam=3, standardize=True),
        Criterion(p=2, tau=0.7, lam=2, q=2),
        Criterion(p=1.4, lam=1, q=1.3),
        Criterion(rho="arctan", rho_scale=0.5),
    ],
)
@pytest.mark.parametrize(("across", "up", "centred"), [(0, 1, False), (1, 0, True), (1, 2, True)])
def test_surface_is_the_objective_at_every_pixel(criterion, across, up, centred):
    problem = problem_with(criterion)
    plane = Plane.slice(THROUGH, across, up, predictor_means(problem) if centred else None)
    surface = regression_surface(Section.of(problem, plane), BOX, 17, 9, Driver())
    np.testing.assert_allclose(
        surface.values, objective_on_grid(problem.objective, plane, surface), rtol=1e-10
    )


def test_costly_surface_of_many_rows_is_estimated_and_says_so():
    problem = problem_with(Criterion(rho="sqrt", rho_scale=1), n=40_000)
    plane = Plane.slice(THROUGH, 0, 1)
    surface = regression_surface(Section.of(problem, plane), BOX, 400, 400, Driver())
    assert surface.sample < problem.n
    assert surface.values[0, 0] == pytest.approx(
        problem.objective(plane.point_at(np.array([-3.0, -2]))), rel=0.03
    )


def test_function_surface_is_the_function():
    function = ConvexFunction()
    plane = Plane.slice(function.start, 2, 0)
    surface = function_surface(function, plane, BOX, 5, 4, Driver())
    np.testing.assert_allclose(surface.values, objective_on_grid(lambda x: function(x)[0], plane, surface))


def test_centred_coordinate_is_the_fit_at_the_means():
    problem = problem_with()
    plane = Plane.slice(THROUGH, 0, 2, predictor_means(problem))
    mean_fit = np.average(problem.fitted(THROUGH), weights=problem.weights)
    np.testing.assert_allclose(plane.project(THROUGH), [mean_fit, THROUGH[2]])
    np.testing.assert_allclose(plane.point_at(plane.project(THROUGH)), THROUGH)


def test_a_nodal_line_is_where_its_residual_vanishes():
    problem = problem_with()
    plane = Plane.slice(THROUGH, 0, 1, predictor_means(problem))
    section = Section.of(problem, plane)
    rows, crossing = section.data.crossing(BOX, most=10)
    corners = np.array(
        [problem.residuals(plane.point_at(np.array([s, t]))) for s in BOX[:2] for t in BOX[2:]]
    )
    assert crossing == np.sum((corners.min(axis=0) < 0) & (corners.max(axis=0) > 0) & (problem.weights > 0))
    assert 7 <= len(rows) <= 10
    for row, ends in zip(rows, section.segments(rows, BOX), strict=True):
        assert [problem.residuals(plane.point_at(end))[row] for end in ends] == pytest.approx(
            [0, 0], abs=1e-12
        )


@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_frame_follows_the_units(unit):
    def size(scale):
        problem = problem_with()
        plane = Plane.slice(THROUGH * scale, 0, 1)
        section = Section.of(Problem.of(problem.X, problem.y * scale), plane)
        return valley_size(section.data, plane.project(THROUGH * scale))

    np.testing.assert_allclose(size(unit), size(1) * unit)


def test_frame_holds_near_places_but_not_far_ones():
    box = frame(np.zeros(2), np.ones(2), np.array([[5.0, 0], [0, 1e6]]))
    assert box.right > 5 and box.top < 2
