import pytest

from ralg_gui.features.lessons.scripts import bundled_scripts
from ralg_gui.features.lessons.widgets import LessonBar, NotesDialog
from tests.analyst import run_from_a_corner


@pytest.mark.parametrize("title", [script["title"] for script in bundled_scripts().values()])
def test_every_lesson_plays_to_its_end(user, title):
    user.command(title)
    bar, timeline = user.window.findChild(LessonBar), user.state.timeline
    for position, slide in enumerate(bar.lesson.slides):
        if position:
            user.click(bar.next)
        assert (bar.text.text(), user.window.pages.current_id) == (slide.text, slide.page)
        assert [run.document.method for run in user.state.runs] == list(slide.methods)
        if slide.row is not None:
            assert timeline.position == slide.row < timeline.last
        timeline.speed = 1000
        user.wait_until(lambda: not timeline.playing)
        user.settle()
        assert user.message() is None
    assert not bar.next.isEnabled()


def test_notes_make_a_lesson_that_replays_a_kept_run(user):
    run_from_a_corner(user, "Wages", "nodal")
    user.state.runs.update(user.run.number, name="Walk")
    user.choose(user.sidebar.model.kind, "Quantile")
    user.command("Write notes for a lesson")
    dialog = user.window.findChild(NotesDialog)
    dialog.text.setPlainText("<b>Look</b>\n\nWalk: watch this")
    user.click(dialog.confirm)
    assert user.window.findChild(LessonBar).text.text() == "<b>Look</b>"
    user.command("Next slide")
    assert user.state.timeline.playing and user.state.fresh_run.name == "Walk"


def test_a_presentation_shows_the_controls_that_a_slide_names(user):
    user.command("Presentation")
    for title, field in (("The lasso's corners", "lam"), ("The many minima of generalised LAD", "rho_scale")):
        user.command(title)
        for _ in range(3):
            assert not user.window.sidebar.isVisible()
            user.command("Next slide")
        assert user.sidebar.model.form.fields[field].isVisible()
    user.command("Presentation")
    user.command("Presentation")
    assert user.window.sidebar.isVisible()
    user.command("Presentation")
    user.click(user.window.findChild(LessonBar).leave)
    assert user.window.sidebar.isVisible() and user.solve.convergence.isVisible()
