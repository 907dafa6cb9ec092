"""The open document, with undo, and the reference fits that follow it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Design, Regression
from ralg_gui.model.document import Document, PageOptions, SlowResult, Subject, same_problem
from ralg_gui.model.reference_fits import ReferenceFits, fit_references
from ralg_gui.model.spec import Spec
from ralg_gui.state.tasks import LatestTaskRunner
from solvers.arrays import Floats
from solvers.cost import fits_in_a_frame

UNDO_LIMIT = 100


class Session(QObject):
    """Every edit goes through `edit`. Widgets watch the signals and never call each other."""

    opened = Signal()  # another document, with no history
    documentChanged = Signal()
    dragging = Signal()  # an edit with a gesture is about to be made
    referenceChanged = Signal()
    selectionChanged = Signal()
    viewRestored = Signal(object)  # a project's `PlotView`, for the Solve page to take up

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.document = Document()
        self.reference: ReferenceFits | None = None  # on large data they trail the document for a moment
        self.fault: str | None = None  # why the document has no reference fits
        self.selected_row: int | None = None  # a row of the table, marked in every view
        self.choices: dict[str, str | bool] = {}  # what each page plots or lists: saved, but not undoable
        self.history = QUndoStack(self, undoLimit=UNDO_LIMIT)
        self._fitting = LatestTaskRunner(self)
        self._fitting.ticked.connect(self._show_partial)

    @property
    def regression(self) -> Regression | None:
        return self.document.regression

    @property
    def design(self) -> Design | None:
        """The reference's design, if it is up to date with the document."""
        reference = self.reference
        return reference.design if reference is not None and self.has_problem_of(reference.subject) else None

    def has_problem_of(self, subject: Subject | None) -> bool:
        """Whether the document, as it is now, poses the same problem as this subject."""
        return same_problem(subject, self.document.subject)

    def open(self, document: Document) -> None:
        self.history.clear()
        self.reference = self.fault = self.selected_row = None
        self._fitting.cancel()
        self.document, self.choices = document, {}
        self.opened.emit()
        self.referenceChanged.emit()
        self._refit_references()
        self.documentChanged.emit()

    def edit(self, description: str, gesture: object = None, **changes: Any) -> None:
        """Change fields of the document. Edits with the same `gesture`, such as a drag, undo as one."""
        changed = replace(self.document, **changes)
        if changed != self.document:
            if gesture is not None:
                self.dragging.emit()
            self.history.push(_Edit(self, description, changed, gesture))

    def edit_spec(self, description: str, gesture: object = None, **changes: Any) -> None:
        dataset, spec = self._parts()
        # A starting point belongs to the coefficients that it was chosen for.
        start = (
            self.document.start
            if changes.keys().isdisjoint({"response", "terms", "intercept", "bases"})
            else None
        )
        self.edit(description, gesture, subject=Regression(dataset, replace(spec, **changes)), start=start)

    def adopt_spec(self, description: str, spec: Spec) -> None:
        """`edit_spec` with the fields in which this spec differs."""
        before, after = vars(self._parts()[1]), vars(spec)
        self.edit_spec(description, **{name: new for name, new in after.items() if new != before[name]})

    def edit_dataset(self, description: str, gesture: object = None, **changes: Any) -> None:
        dataset, spec = self._parts()
        edited = dataset.edited or "table" in changes
        self.edit(description, gesture, subject=Regression(replace(dataset, edited=edited, **changes), spec))

    def edit_options(self, description: str, kind: type[PageOptions], /, **changes: Any) -> None:
        """Change fields of a page's options."""
        changed = replace(self.document.options_of(kind), **changes)
        self.edit(description, options=self.document.with_options(changed).options)

    def keep_result(self, name: str, result: SlowResult) -> None:
        """Store a slow result, as a step of its own.

        Such a step would erase what can be redone. So if anything can, the result is written into the latest
        edit and the redoable ones instead.
        """

        def holding(document: Document) -> Document:
            return replace(document, results={**document.results, name: result})

        history = self.history
        if not history.canRedo():
            self.edit(f"Compute the {name.replace('_', ' ')}", results=holding(self.document).results)
            return
        steps = [history.command(index) for index in range(history.count())]
        for step in [each for each in steps[: history.index()] if isinstance(each, _Edit)][-1:]:
            step.after = holding(step.after)
        for step in [each for each in steps[history.index() :] if isinstance(each, _Edit)]:
            step.before, step.after = holding(step.before), holding(step.after)
        self._become(holding(self.document))

    def perform(self, description: str, do: Callable[[], object], undo: Callable[[], object]) -> None:
        """Change what lies outside the document, such as the runs, as a step of the same history."""
        self.history.push(_Action(description, do, undo))

    def choose_start(self, reference: ReferenceFits, point: Floats) -> None:
        """Make a point the start, unless its reference is of an earlier problem, which it may not suit."""
        if self.has_problem_of(reference.subject):
            self.edit("Choose the start", start=tuple(point.tolist()))

    def exclude(self, rows: set[int], gesture: object = None) -> None:
        self.edit_dataset("Exclude rows", gesture, excluded=self._parts()[0].excluded | rows)

    def restore(self, rows: set[int]) -> None:
        self.edit_dataset("Restore rows", excluded=self._parts()[0].excluded - rows)

    def select(self, row: int | None) -> None:
        if row != self.selected_row:
            self.selected_row = row
            self.selectionChanged.emit()

    def _parts(self) -> tuple[Dataset, Spec]:
        assert self.regression is not None, "only a regression has data and a model"
        return self.regression.dataset, self.regression.spec

    def _become(self, document: Document) -> None:
        before, self.document = self.document, document
        rows = 0 if self.regression is None else len(self.regression.dataset.table)
        if self.selected_row is not None and self.selected_row >= rows:
            self.select(None)
        if document.subject != before.subject:
            self._refit_references()
        self.documentChanged.emit()

    def _refit_references(self) -> None:
        subject = self.document.subject
        if subject is None:
            return
        earlier = None if self.reference is None else self.reference.design
        begin = self._fitting.follow if _is_quick(subject, earlier) else self._fitting.start
        begin(
            lambda driver: fit_references(subject, earlier, driver),
            self._show,
            lambda error: self._show(None, str(error)),
        )

    def _show_partial(self) -> None:
        driver = self._fitting.driver
        partial = None if driver is None else driver.partial
        if not isinstance(partial, ReferenceFits) or partial is self.reference:
            return
        # A quick reference is about to arrive whole; showing its pieces would make a drag flicker.
        if self.reference is None or not _is_quick(partial.subject, partial.design):
            self._show(partial)

    def _show(self, reference: ReferenceFits | None, fault: str | None = None) -> None:
        self.reference, self.fault = reference, fault
        self.referenceChanged.emit()


def _is_quick(subject: Subject, design: Design | None) -> bool:
    """Whether its reference fits should be finished, not abandoned, when the document changes again."""
    convex = isinstance(subject, Regression) and subject.spec.criterion.is_convex
    return convex and design is not None and fits_in_a_frame(design.problem, 10)


class _Edit(QUndoCommand):
    def __init__(self, session: Session, description: str, after: Document, gesture: object) -> None:
        super().__init__(description)
        self._session, self._gesture = session, gesture
        self.before, self.after = session.document, after

    def id(self) -> int:
        # Qt offers `mergeWith` only commands of one id, and never those of −1.
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._gesture is not self._gesture:
            return False
        self.after = other.after
        return True

    def redo(self) -> None:
        self._session._become(self.after)

    def undo(self) -> None:
        self._session._become(self.before)


class _Action(QUndoCommand):
    def __init__(self, description: str, do: Callable[[], object], undo: Callable[[], object]) -> None:
        super().__init__(description)
        self._do, self._undo = do, undo

    def redo(self) -> None:
        self._do()

    def undo(self) -> None:
        self._undo()
