import pytest

from ralg_gui.features.lessons.scripts import bundled_scripts
from ralg_gui.features.lessons.widgets import LessonBar, NotesDialog
from tests.analyst import run_from_a_corner
from tests.user import mark


def go_to_step(user, lesson, number):
    user.command(lesson)
    for _ in range(number - 1):
        user.command("Next step")
    return user.run


@pytest.mark.parametrize("title", [script["title"] for script in bundled_scripts().values()])
def test_every_lesson_plays_to_its_end(user, title):
    user.command(title)
    bar, timeline = user.window.findChild(LessonBar), user.state.timeline
    for position, step in enumerate(bar.lesson.steps):
        if position:
            user.click(bar.next)
        assert (bar.text.text(), user.window.pages.current_id) == (step.text, step.page)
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
    assert user.solve.timeline.story.text().startswith("A tie")
    assert "and 3 more" in user.result.notes.text()
    assert go_to_step(user, "The lasso's corners", 2).result.point.all()
    assert (go_to_step(user, "The lasso's corners", 3).result.point != 0).tolist() == [True, False]
    assert mark(user.solve.surface.canvas, "creases")
    assert go_to_step(user, "The many minima of generalised LAD", 2).result.point[1] == pytest.approx(
        1, abs=0.1
    )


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
