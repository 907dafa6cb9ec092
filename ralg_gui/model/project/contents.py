"""What a project holds, and why one cannot be read. A fault is a clause for `unpack`'s message."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ralg_gui.model.contours import Cut
from ralg_gui.model.document import Document
from ralg_gui.model.run import Run
from solvers.inputs import Refusal


@dataclass(frozen=True)
class View:
    """What was on screen. Whatever of it the window cannot show is passed over."""

    page: str = "solve"  # its id
    cut: Cut = field(default_factory=Cut)
    clock: str = "iteration"  # what runs across the convergence plot
    distance: bool = True  # whether that plot shows the log distance to the optimum
    position: int | None = None  # the timeline's row; None is the end
    tabs: tuple[str, ...] = ()  # the ids of the pages that were opened from a menu
    choices: Mapping[str, str | bool] = field(default_factory=dict)  # of what each page plots or lists
    follow: bool = False  # whether the map follows the path


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    runs: tuple[Run, ...] = ()  # oldest first
    current: int = -1  # the position of the run on show
    view: View = field(default_factory=View)


class Damaged(Refusal):
    pass


class TooNew(Refusal):
    pass


class TooLarge(Refusal):
    pass


def present[Value](value: Value | None, fault: str) -> Value:
    if value is None:
        raise Damaged(fault)
    return value


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Damaged(fault)
