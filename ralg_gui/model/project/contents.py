"""What a project holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ralg_gui.model.contours import Cut
from ralg_gui.model.document import Document
from ralg_gui.model.run import Run


@dataclass(frozen=True)
class View:
    """What was on screen. Whatever of it the window cannot show is passed over."""

    page: str = "solve"  # its id
    cut: Cut = field(default_factory=Cut)
    clock: str = "iteration"  # what runs across the convergence plot
    distance: bool = True  # whether that plot shows the log distance to the optimum
    position: int | None = None  # the timeline's step; None is the end
    tabs: tuple[str, ...] = ()  # the ids of the pages that were opened from a menu
    choices: Mapping[str, str | bool] = field(default_factory=dict)  # of what each page plots or lists


@dataclass(frozen=True, eq=False)
class Project:
    document: Document
    runs: tuple[Run, ...] = ()  # oldest first
    current: int = -1  # the position of the run on show
    view: View = field(default_factory=View)
