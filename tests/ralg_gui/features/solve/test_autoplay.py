"""A run that is too fast to see plays itself."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCommandLinkButton, QMenu

from ralg_gui.features.lessons.widgets import LessonBar
from ralg_gui.features.solve import autoplay
from tests.user import LEFT, mark


@pytest.fixture
def user(new_user):
    return new_user(autoplay=True)


def watch(user, look):
    """What `look` gives at each frame, until the playing ends."""
    timeline, seen = user.state.timeline, []
    user.wait_until(lambda: timeline.autoplaying)
    while timeline.autoplaying:
        user.qtbot.wait(10)
        seen.append(look())
    return seen


def card(user, title):
    return next(each for each in user.window.findChildren(QCommandLinkButton) if each.text() == title)


def test_the_curves_the_path_the_node_and_the_line_move_under_the_answer(user):
    user.command("Engel")
    user.command("Run", settle=False)
    solve = user.solve

    def look():
        marks = {
            each.id: each for canvas in (solve.surface.canvas, solve.fit) for each in canvas.picture.marks
        }
        curve = [each for each in solve.convergence.canvas.picture.marks if each.id == "objective"]
        lit = len(marks["node-lines"].x) // 2 if "node-lines" in marks else 0
        head = marks["point-0"].y if "point-0" in marks else np.nan
        return user.banner[:8], curve[0].x[-1] if curve else 0, head, marks["fit"].y[-1], lit

    banners, tips, heads, lines, lit = zip(*watch(user, look), strict=True)
    assert set(banners) == {"Optimal."} and {1, 2} <= set(lit)
    for moving in (tips, heads, lines):
        assert len(set(moving)) > 2 * len(user.run.result.trace)
    user.settle()
    assert not user.state.timeline.explored and user.state.timeline.position == user.state.timeline.last


@pytest.mark.parametrize("act", ["key", "shortcut", "click", "edit"])
def test_any_input_ends_it_and_still_has_its_effect(user, monkeypatch, act):
    monkeypatch.setattr(autoplay, "SECONDS", 1000)
    user.command("Engel")
    user.command("Run")
    timeline = user.state.timeline
    assert timeline.autoplaying and timeline.position == 0
    if act == "click":
        user.click(user.verdict.results)
    elif act == "edit":
        user.session.exclude({0})
    else:
        user.qtbot.keyClick(user.window, Qt.Key.Key_F8 if act == "shortcut" else Qt.Key.Key_A)
    assert not timeline.autoplaying and timeline.position == timeline.last - (act == "shortcut")
    assert (user.page_title == "Results") == (act == "click")


def test_view_switches_it_off_for_good(user, new_user):
    user.command("Play fast runs")
    later = new_user(autoplay=True)
    later.command("Engel")
    later.command("Run")
    assert not later.action("Play fast runs").isChecked() and not later.state.timeline.autoplaying


def test_a_drag_a_lesson_and_a_paused_run_do_not_play_themselves(user, monkeypatch):
    monkeypatch.setattr(autoplay, "SECONDS", 1000)
    timeline = user.state.timeline
    user.command("One outlier against least squares")
    assert user.run and not timeline.autoplaying
    user.command("Engel")
    user.choose(user.sidebar.model.kind, "Quantile")
    user.command("One iteration")
    user.command("Run")
    assert user.run.result.optimal and not timeline.autoplaying
    user.qtbot.keyClick(user.sidebar.model.form.fields["tau"].slider, Qt.Key.Key_Right)
    user.wait_until(lambda: user.run.fit.criterion.tau == 0.76)
    user.settle()
    assert not timeline.autoplaying


def test_one_click_on_the_start_page_shows_both_methods_moving(user, monkeypatch):
    monkeypatch.setattr(autoplay, "RACE_SECONDS", 2)
    user.qtbot.mouseClick(card(user, "Watch the two methods race"), LEFT)
    seen = watch(user, lambda: [tuple(track.moving_point) for track in user.state.timeline.playback.tracks])
    user.settle()
    canvas = user.solve.surface.canvas
    assert [run.result.method.name for run in user.state.runs] == ["nodal", "r-algorithm"]
    for run, places in zip(user.state.runs, zip(*seen, strict=True), strict=True):
        path = mark(canvas, f"path-{run.colour}")
        moves = np.hypot(*(np.diff([path.x, path.y]) / canvas.visible_box.half_size[:, None]))
        assert len(set(places)) > 5 and np.sum(moves > 0.1) >= 5


def test_the_other_card_lists_the_lessons(user):
    user.qtbot.mouseClick(card(user, "Take a lesson"), LEFT)
    (menu,) = [each for each in user.window.findChildren(QMenu) if each.isVisible()]
    user.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[2]).center())
    user.settle()
    assert user.window.findChild(LessonBar).lesson.title == "Walking the nodal lines"
