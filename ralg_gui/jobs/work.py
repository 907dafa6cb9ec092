"""What counts as the user's work, and so earns the title its star and leaving a question."""

from collections.abc import Mapping
from typing import NamedTuple

from ralg_gui.model.document import Document
from ralg_gui.state.app_state import AppState
from solvers.result import Result
from solvers.statistics.inference import Inference, InferenceOptions


class RunState(NamedTuple):
    """Without what is worked out unasked, and without its tick."""

    result: Result
    name: str | None
    slow_inferences: Mapping[InferenceOptions, Inference]
    has_ranges: bool
    is_work: bool


class Work(NamedTuple):
    """For a project that has a file, a change of any of it is unsaved work."""

    document: Document
    runs: list[RunState]
    tabs: tuple[str, ...]

    @classmethod
    def of(cls, state: AppState, tabs: tuple[str, ...]) -> "Work":
        runs = [
            RunState(
                run.result, run.name, run.slow_inferences, run.ranges is not None, state.runs.is_work(run)
            )
            for run in state.runs
        ]
        return cls(state.session.document, runs, tabs)

    @property
    def lasting_part(self) -> object:
        """Without what a click gets back: tabs, and quick runs that have no name."""
        return self.document, self._kept_runs

    @property
    def own_part(self) -> object:
        """What a lesson does not invite: other data, notes, slow results and kept runs."""
        document = self.document
        return document.title, document.notes, document.results, self._kept_runs

    @property
    def _kept_runs(self) -> list[RunState]:
        return [run for run in self.runs if run.is_work]
