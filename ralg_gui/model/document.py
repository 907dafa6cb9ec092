"""All that the user has set. An edit makes a new document, so undo only keeps the old one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar, cast

from ralg_gui.model.design import Regression
from solvers.auto import Auto
from solvers.functions import ConvexFunction
from solvers.method import Method
from solvers.statistics.inference import InferenceOptions

Subject = Regression | ConvexFunction


@dataclass(frozen=True)
class PageOptions:
    """What the user has set on a page. In the document it is undone and saved, with no more code."""

    id: ClassVar[str]  # the page's id


@dataclass(frozen=True, eq=False)
class SlowResult:
    """What a page computed when asked. It is out of date once the page's request has another `key`."""

    key: object
    value: object


@dataclass(frozen=True)
class Document:
    subject: Subject | None = None  # None in the empty window
    method: Method = field(default_factory=Auto)
    start: tuple[float, ...] | None = None  # None leaves the starting point to the method
    inference: InferenceOptions = field(default_factory=InferenceOptions)
    notes: str = ""  # a teacher's, which make a saved project a lesson
    options: Mapping[str, PageOptions] = field(default_factory=dict)  # by id; defaults are left out
    results: Mapping[str, SlowResult] = field(default_factory=dict)  # by `Request.kept_as`

    @property
    def regression(self) -> Regression | None:
        return self.subject if isinstance(self.subject, Regression) else None

    @property
    def title(self) -> str:
        return "Function" if self.regression is None else self.regression.dataset.name

    def options_of[Options: PageOptions](self, kind: type[Options]) -> Options:
        return cast(Options, self.options.get(kind.id) or kind())

    def with_options(self, options: PageOptions) -> Document:
        others = {name: each for name, each in self.options.items() if name != options.id}
        return replace(self, options=others if options == type(options)() else others | {options.id: options})

    def without_analyses(self) -> Document:
        """The copy that a run stores, with no pages' options or results."""
        return replace(self, options={}, results={})

    def runs_like(self, other: Document) -> bool:
        """Whether Run would give the same result for both."""
        same_solver = (self.method, self.start) == (other.method, other.start)
        return same_solver and same_problem(self.subject, other.subject)


def same_problem(one: Subject | None, other: Subject | None) -> bool:
    """Whether a result for one subject is a result for the other. Names and labels do not matter."""
    if isinstance(one, Regression) and isinstance(other, Regression):
        return one.dataset.has_rows_of(other.dataset) and one.spec == other.spec
    return one == other


def objective_symbol(subject: Subject | None) -> str:
    return subject.spec.criterion.symbol if isinstance(subject, Regression) else "f"
