"""A piece of analysis that a page wants done, and whether it may be done unasked."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from ralg_gui.model.design import Design
from ralg_gui.model.run import Run
from solvers.criterion import Criterion
from solvers.driver import Driver


@dataclass(frozen=True)
class Request[Value]:
    key: object  # requests with equal keys give the same value
    work: Callable[[Driver], Value]
    quick: bool = True
    so_far: Callable[[Any], Value] | None = None  # makes a value to show from `driver.partial`
    kept_as: str | None = None  # the name under which the document keeps its value, if that is not quick


class Finding(NamedTuple):
    """A page's answer in a sentence. `tone` colours it: "quiet", "good", "doubt" or "bad"."""

    tone: str
    headline: str
    detail: str = ""


def design_key(design: Design, **fixed: object) -> object:
    """What a design's results depend on. Parameters that an analysis varies itself are given as `fixed`."""
    dataset, spec = design.dataset, design.spec
    criterion = {**asdict(spec.criterion), **fixed}
    return dataset.table, dataset.excluded, dataset.label, replace(spec, criterion=Criterion()), criterion


def run_key(run: Run) -> object:
    """Runs that end on the same point of the same problem say the same."""
    assert run.design is not None
    return design_key(run.design), run.result.point.tobytes(), run.result.optimal
