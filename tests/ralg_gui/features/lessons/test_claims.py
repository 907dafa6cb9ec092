"""What each bundled lesson says, against its numbers and its pictures."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

import solvers
from ralg_gui.features.lessons.scripts import bundled_scripts
from solvers.trace import StepKind
from tests.user import mark


def slides(user, number):
    """Go through a lesson, and yield each slide's run. A replay is taken to its end."""
    script = list(bundled_scripts().values())[number - 1]
    for position in range(len(script["slide"])):
        user.command("Next slide" if position else script["title"])
        if user.state.timeline.playing:
            user.command("To the end")
        yield user.run


def refit(run, row, y):
    problem = run.design.problem
    return solvers.fit(problem.X, np.where(np.arange(problem.n) == row, y, problem.y))


def nodes(problem):
    """Every fit through two rows, by those rows."""
    Z = problem.design()
    pairs = [list(pair) for pair in combinations(range(problem.n), 2) if Z[pair[0], 1] != Z[pair[1], 1]]
    return {tuple(pair): np.linalg.solve(Z[pair], problem.y[pair]) for pair in pairs}


def slopes_shown(canvas):
    return sorted(float(each.text.replace("−", "-")) for each in canvas.picture.marks if each.id == "slope")


def test_1_the_lad_line_stays_on_the_same_pixels_while_least_squares_swings(user):
    canvas, pixels, runs = user.solve.fit, [], []
    for run in slides(user, 1):
        line = mark(canvas, "fit")
        pixels.append([canvas.pixel_at(x, y).toTuple() for x, y in zip(line.x, line.y, strict=True)])
        runs.append(run)
        assert run.design.problem.y.max() < canvas.visible_box.top
    assert pixels == [pixels[0]] * 4
    clean, typed, doubled, _ = runs
    assert clean.least_squares.predict([1, 11]) == pytest.approx(clean.result.predict([1, 11]), abs=0.3)
    assert [run.design.problem.y[9] - 12.6 for run in (clean, typed, doubled)] == pytest.approx([0, 20, 40])
    squares = typed.design.problem.residuals(typed.least_squares.point) ** 2
    assert squares[9] > squares.sum() / 2 and typed.least_squares.point[1] > 1.5 * typed.result.point[1]
    on_line = clean.result.predict([10])[0]
    assert refit(clean, 9, on_line + 0.01).point == pytest.approx(clean.result.point)
    assert refit(clean, 9, on_line - 1).point != pytest.approx(clean.result.point)


def test_2_leverage_tips_lad_over_and_generalised_lad_fits_the_other_ten(user):
    near, far, capped, back = slides(user, 2)
    assert near.result.point[1] > 0.8 and far.result.point[1] < 0.1 and 1 in far.fit.basis
    residuals = np.abs(capped.design.problem.residuals(capped.result.point))
    assert np.delete(residuals, 1).max() < 1 and np.arctan(residuals[1]) > 0.98 * np.pi / 2
    assert back.result.point == pytest.approx(far.result.point)
    assert user.solve.fit.visible_box.right > 50


def test_3_the_walk_takes_the_steepest_way_and_q_is_linear_between_the_last_four(user):
    lesson = slides(user, 3)
    next(lesson)
    run = next(lesson)
    problem, trace = run.design.problem, run.result.trace
    assert (trace["basis"] >= 0).sum(axis=1).tolist() == [0, 1, 2, 2, 2, 2]
    assert run.result.objective == pytest.approx(min(map(problem.objective, nodes(problem).values())))
    next(lesson)
    page = user.page("Inside")
    slopes = slopes_shown(page.canvases[0])
    user.command("Next iteration")
    assert len(slopes) == 4 and f"a slope of −{-slopes[0]:.3g}" in page.timeline.story.text()
    next(lesson)
    assert len(slopes := slopes_shown(page.canvases[0])) == 4 and min(slopes) > 0
    lines, node = 1e-3 * np.linalg.inv(problem.design(list(run.fit.basis))).T, run.result.point
    for one in (lines[0], -lines[0]):
        for other in (lines[1], -lines[1]):
            ends = problem.objective(node + one), problem.objective(node + other)
            assert problem.objective(node + (one + other) / 2) == pytest.approx(np.mean(ends), rel=1e-12)


def test_4_the_floor_is_outlined_the_star_is_the_fit_and_all_five_rows_are_circled(user):
    lesson, surface = slides(user, 4), user.solve.surface.canvas
    run = next(lesson)
    problem, plane = run.design.problem, surface.contour_data.sliced.plane
    floor = [
        each for each in nodes(problem).values() if problem.objective(each) < run.result.objective + 1e-9
    ]
    outline, star = mark(surface, "floor-outline"), mark(surface, "optimum")
    corners = {tuple(each) for each in np.column_stack([outline.x, outline.y]).round(6)}
    assert corners == {tuple(each) for each in plane.project(np.array(floor)).round(6)} and len(corners) == 4
    assert [star.x, star.y] == pytest.approx(plane.project(run.result.point))
    assert (round(star.x, 6), round(star.y, 6)) in corners and user.verdict.ranges.isVisible()
    next(lesson)
    close_up = user.page("Inside").canvases[0]
    assert slopes_shown(close_up)[:2] == [0, 0] and len(mark(close_up, "floor-outline").x) == 2 * 2
    run = next(lesson)
    assert mark(user.solve.fit, "basis").y == pytest.approx(1 + mark(user.solve.fit, "basis").x)
    assert len(mark(user.solve.fit, "basis").x) == len(mark(surface, "node-lines").x) / 2 == 5
    assert user.solve.timeline.story.text().startswith("A tie")


def test_5_subgradient_descent_is_slow_but_not_stuck_and_dilation_gains_digits_steadily(user):
    lesson = slides(user, 5)
    run = next(lesson)
    function, trace = run.document.subject, run.result.trace
    assert np.abs(trace["subgradient"][:, 1] / trace["subgradient"][:, 0]).min() >= 10
    assert np.mean(np.diff(np.sign(trace.point[:, 1] - 1)) != 0) > 0.5 and run.result.iterations == 150
    longer = solvers.minimize(function, run.document.start, replace(run.document.method, maxitn=3000))
    assert run.result.objective > 1 and longer.objective < 0.01
    trace = next(lesson).result.trace
    assert user.solve.surface.follow.isChecked()
    next(lesson)
    row = user.state.timeline.position
    along, across = np.abs(trace["subgradient"][row] - trace["subgradient"][row - 1])
    gentle, steep = np.abs(trace["subgradient"][row] @ trace["B"][row])
    assert across > 10 * along and steep / gentle < 10 / 3
    next(lesson)
    digits = np.log10(trace.record)
    assert np.corrcoef(trace.iteration, digits)[0, 1] < -0.99 and digits[-1] < -10


def test_6_f_often_rises_the_record_never_does_and_only_the_finish_is_exact(user):
    lesson = slides(user, 6)
    trace = next(lesson).result.trace
    assert np.mean(np.diff(trace.f) > 0) > 0.2
    next(lesson)
    row = user.state.timeline.position
    assert trace.f[row] > trace.f[row - 1] and trace["subgradient"][row] @ trace["subgradient"][row - 1] < 0
    published = next(lesson).result
    assert (np.diff(published.trace.record) <= 0).all() and (
        published.trace.record <= published.trace.f
    ).all()
    assert published.objective == pytest.approx(published.trace.record[-1], rel=1e-12)
    ours = next(lesson).result
    assert 0 < published.objective - ours.objective < 1e-5 and not published.optimal
    assert ours.proved and ours.trace.kind[-1] == StepKind.FINISH


def test_7_ridge_shrinks_both_slopes_and_the_lasso_catches_one_in_its_crease(user):
    surface, runs, views = user.solve.surface.canvas, [], []
    for run in slides(user, 7):
        runs.append(run)
        views.append((surface.visible_box, {each.id for each in surface.picture.marks}))
    plain, ridge, lasso, _ = (run.result.point for run in runs)
    assert (ridge > 0).all() and (ridge < 0.7 * plain).all() and lasso[0] > 0 and lasso[1] == 0
    assert [box for box, _ in views[:3]] == [pytest.approx(views[0][0])] * 3
    assert ["creases" in ids for _, ids in views[:3]] == [False, False, True]
    problem = runs[-1].design.problem
    weak, middle, strong = (solvers.solve(problem.with_criterion(lam=lam)).point for lam in (1, 10, 20))
    assert weak[1] > 0.2 and middle[1] == strong[1] == 0 and strong[0] < middle[0]


def test_8_arctan_has_many_pits_the_deepest_is_the_nine_and_a_large_scale_is_lad(user):
    lad, glad, searched, wide = slides(user, 8)
    residuals = np.abs(lad.design.problem.residuals(lad.result.point))
    assert lad.result.point[1] < 0 and residuals[9:].max() < 1.1 < residuals[:9].mean()
    problem, every = glad.design.problem, nodes(glad.design.problem)
    values = {pair: problem.objective(point) for pair, point in every.items()}

    def is_pit(point):
        angles = np.linspace(0, 2 * np.pi, 720)
        ring = point + 1e-6 * np.column_stack([np.cos(angles), np.sin(angles)])
        return min(map(problem.objective, ring)) > problem.objective(point)

    assert sum(map(is_pit, every.values())) > 5
    assert glad.result.objective == pytest.approx(min(values.values())) and searched.result.optimal
    assert np.abs(problem.residuals(glad.result.point))[:9].max() < 0.5
    assert wide.result.point == pytest.approx(lad.result.point)
    problem = problem.with_criterion(rho_scale=3.0)
    assert sum(map(is_pit, every.values())) > 1
