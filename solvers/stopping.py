"""Why a method stopped, and what to change if that was too early."""

from enum import Enum


class Stop(Enum):
    """Each reason is a clause that follows "It stopped because", advice, and the r-algorithm's exit code."""

    NO_DESCENT = ("no nodal line descends from this node", "", None)
    SOLVED = ("the optimality conditions hold", "", None)
    SMALL_GRADIENT = ("the subgradient fell below epsg", "Lower epsg, or choose the automatic method.", 2)
    SMALL_STEP = ("an iteration moved less than epsx", "Lower epsx, or choose the automatic method.", 3)
    ITERATION_LIMIT = (
        "it reached the iteration limit",
        "Raise the limit, or choose the automatic method.",
        4,
    )
    LONG_DESCENT = (
        "it took over 500 steps in one direction",
        "Raise h0, and check that the function has a minimum.",
        5,
    )
    BREAKDOWN = ("rounding error left no direction to follow", "Choose the automatic method.", None)
    NO_PROJECTION = ("the projected gradient vanished", "Let the method release bounds.", None)
    SEARCHED = ("the search was complete", "", None)
    WORK_BUDGET = ("its work budget was spent", "Raise the budget to search further.", None)
    USER = ("you stopped it", "Run it again to the end.", None)

    def __init__(self, reason: str, advice: str, exit_code: int | None) -> None:
        self.reason, self.advice, self.exit_code = reason, advice, exit_code
