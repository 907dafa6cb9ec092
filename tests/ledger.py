"""An account of the user's work, kept apart from the window's own, to show that none of it leaves unseen."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit

from ralg_gui.features.files.snapshots import project_of
from ralg_gui.model.project import read_project, write_project
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.grid_view import GridView
from tests.projects import plain


def run_mark(run):
    """Equal for a run and its repeat, also after saving."""
    method = type(run.result.method).name
    return run.name, method, run.result.point.tobytes()


def stored_state(project, *without):
    """All of a project but what a window gives its runs (numbers, labels, advice), and these fields."""
    state = plain(project)
    for _, run in state[1]["runs"]:
        for name in ("number", "label", "advice", *without):
            del run[name]
    return state


def shown_state(user):
    """What the page in front shows: its controls, and its tables unless they are out of date."""
    pages = [page for page in user.window.findChildren(AnalysisPage) if page.isVisible()]
    shown = [user.page_title, user.window.pages.extra_tabs]
    for page in pages:
        shown += [each.isChecked() for each in page.findChildren(QCheckBox)]
        if page.analysis.fresh is not None:
            shown += [each.currentText() for each in page.findChildren(QComboBox) if each.isVisible()]
            shown += [each.text() for each in page.findChildren(QLineEdit) if each.isVisible()]
            shown += [repr(list(map(list, each.grid.columns))) for each in page.findChildren(GridView)]
    return shown


class Ledger:
    """Call `review` after each action, and set `discarded` when the user answers Discard."""

    def __init__(self, user, path):
        self.user, self.path = user, path
        self.discarded = self.dragged = False
        self._opened = self._document = user.session.document
        self._runs, self._reviewed, self._has_file, self._is_lesson = [], [], False, False
        self._losses = []
        user.session.opened.connect(self._note_opening)
        user.session.documentChanged.connect(self._note_edit)
        user.state.runs.changed.connect(self._note_runs)
        user.window.closing.connect(self._note_opening)

    def review(self, may_remove=False):
        assert not self._losses, self._losses
        user, runs = self.user, [run for run in self.user.state.runs if not run.was_stopped]
        marks = {run_mark(run)[1:] for run in runs}
        gone = [run for run in self._reviewed if run_mark(run)[1:] not in marks]
        # A drag repeats a quick run, and replaces only its own repeats.
        assert may_remove or not [run for run in gone if not self.dragged or run.name or self._is_saved(run)]
        self._reviewed = runs
        self._has_file = self.path.name in user.window.windowTitle()
        self._is_lesson = user.action("Next slide").isEnabled() or user.action("Previous slide").isEnabled()

    def _is_saved(self, run):
        return self._has_file and run_mark(run) in map(run_mark, read_project(self.path).runs)

    def _note_edit(self):
        self._document = self.user.session.document

    def _note_runs(self):
        if self.user.session.document is self._document:  # or another document is being opened
            self._runs = [run for run in self.user.state.runs if not run.was_stopped]

    def _note_opening(self):
        """This is a slot, so it only notes what is lost."""
        document, opened = self._document, self._opened
        if self._has_file:
            edited, runs = True, self._runs
        else:
            is_pasted = document.title == "Pasted data"
            edited = bool(document.results) if self._is_lesson else document != opened or is_pasted
            runs = [run for run in self._runs if run.name]
        if (edited or runs) and not self.discarded:
            saved = read_project(self.path) if self.path.exists() else None
            if saved is None or plain(saved.document) != plain(document):
                self._losses.append(f"the document {document.title}")
            elif not {run_mark(run) for run in runs} <= {run_mark(run) for run in saved.runs}:
                self._losses.append(f"runs of {document.title}")
        self._opened = self._document = self.user.session.document
        self._runs, self._reviewed = [], []
        self.discarded = self.dragged = self._has_file = False


def assert_same(one, other, place):
    """Names the first place where nested lists and dictionaries differ."""
    if isinstance(one, dict) and isinstance(other, dict) and one.keys() == other.keys():
        for key in one:
            assert_same(one[key], other[key], f"{place}.{key}")
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            assert_same(*pair, f"{place}[{index}]")
    else:
        assert one == other, f"{place}: {one!r:.300} is not {other!r:.300}"


def assert_reopens_the_same(user, new_user, path):
    """In another window, which is closed again."""
    project = project_of(user.window)
    write_project(project, path)
    assert_same(stored_state(read_project(path)), stored_state(project), "file")
    other = new_user()
    other.open(path)
    completed = (
        "least_squares",
        "goodness",
        "inference",
        "other_inferences",
        "document",
    )  # if Stop had cut them short
    assert_same(
        stored_state(project_of(other.window), *completed), stored_state(project, *completed), "window"
    )
    shown = shown_state(user)  # a page whose quick work was stopped shows less
    assert_same(shown_state(other)[: len(shown)], shown, user.page_title)
    assert not other.window.isWindowModified() and other.window.close()
