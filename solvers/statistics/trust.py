"""When data can give no standard errors, and when to doubt those that they give.

The limits come from the coverage of simulated intervals. A caution is a whole sentence.
"""

from collections.abc import Sequence

import numpy as np

from solvers.arrays import Bools, Floats, Ints
from solvers.linalg.sampling import scattered_rows, typical
from solvers.linalg.zero import clean_residuals, zero_tolerance
from solvers.problem import Problem
from solvers.statistics.sampling import LEAST_GROUPS, Sampling
from solvers.wording import counted

# Rows expected beyond a quantile, in all and of those that a coefficient rests on.
LEAST_BEYOND, LEAST_BEYOND_EACH = 1.0, 0.15
_SOUND_BEYOND = {"nid": 5, "iid": 10, "ker": 20}  # for each formula not to be in doubt
_SOUND_BETWEEN = 6  # rows of a category between the two fits of nid
_TIED_SHARE = 0.02
_TIE_SAMPLE = 5_000
_LEAST_PERIODS = 30
_ROUNDING_ROOM = 100  # rounding errors, within which a scale is 0
_USE_AUTOMATIC = "The automatic errors allow for that."


class Untrusted(Exception):
    """The data can give no standard errors. The message follows "There are no standard errors:"."""


class Withheld:
    """The coefficients that get no standard error, and why."""

    def __init__(self, m: int, unexplained: Sequence[int]) -> None:
        """The `unexplained` ones need no reason here: they are dropped, or not identified."""
        self.mask = np.isin(np.arange(m), unexplained)
        self._causes: list[str] = []

    def add(self, cause: str, coefficients: Bools) -> None:
        """The cause follows "as". Raises `Untrusted` once no coefficient is left."""
        if (coefficients & ~self.mask).any():
            self._causes.append(cause)
        self.mask |= coefficients
        if self.mask.all():
            raise Untrusted(
                f"the coefficients get none, as {', or '.join(self._causes) or 'they are not identified'}."
            )

    @property
    def reason(self) -> str | None:
        causes = ", or ".join(self._causes)
        return f"Some coefficients have no standard error, as {causes}." if causes else None


def check_data(problem: Problem, residuals: Floats, rank: int) -> None:
    """Raise `Untrusted` if no method can give any error. `rank` counts the columns that are kept."""
    if problem.criterion.lam > 0:
        raise Untrusted(
            "a penalty pulls the coefficients towards zero, so intervals around them would miss the truth."
        )
    if not residuals.any():
        raise Untrusted("the fit is exact, so there is no noise to measure.")
    scale, size = problem.criterion.rho_scale, typical(np.abs(problem.y[problem.y != 0]))
    if problem.criterion.is_mm and scale is not None and scale <= zero_tolerance(_ROUNDING_ROOM * size):
        raise Untrusted("over half of the rows lie exactly on the fit, so the MM-estimator sees no noise.")
    if rank == 0:
        raise Untrusted("every column was dropped.")


def is_tied(problem: Problem, point: Floats) -> bool:
    """Whether many more rows lie on a quantile's fit than it must pass through. Reads only a sample."""
    if not problem.loss.is_piecewise_linear:
        return False
    sample = (
        problem if problem.n <= _TIE_SAMPLE else problem.with_rows(scattered_rows(problem.n, _TIE_SAMPLE))
    )
    zeros = np.count_nonzero(clean_residuals(sample, point) == 0)
    return bool(zeros - problem.m * sample.n / problem.n > max(_TIED_SHARE * sample.n, 3))


def has_few_values(problem: Problem, sampling: Sampling) -> bool:
    """Whether a quantile's response has each of its values twice or more, on average."""
    rows = float(sampling.copies(problem).sum())
    return problem.loss.is_piecewise_linear and 2 * len(np.unique(problem.y)) <= rows


def formula_cautions(
    method: str, problem: Problem, point: Floats, sampling: Sampling, bandwidth: float, rows: Floats
) -> list[str]:
    """Why nid, iid or ker may not cover here. `rows` says how many each coefficient rests on."""
    tau, doubts = problem.criterion.tau, []
    if sampling.units is not None:
        doubts.append(f"takes no account of {'the order in time' if sampling.is_serial else 'the groups'}")
    if is_tied(problem, point):
        doubts.append("assumes that the response has no ties, and it has many")
    # A tail needs two rows for each coefficient. The demand fades to nothing at the median.
    if problem.n * min(tau, 1 - tau) < max(_SOUND_BEYOND[method], 2 * problem.m) * (1 - 2 * tau) ** 2:
        doubts.append(f"needs more rows beyond τ = {tau:g}")
    elif method != "iid" and (2 * bandwidth * rows[_indicators(problem)] < _SOUND_BETWEEN).any():
        doubts.append("needs more rows in each category")
    if method == "nid" and not problem.intercept:
        doubts.append("needs an intercept")
    if method == "iid" and np.ptp(problem.weights) > 0:
        doubts.append("assumes that a row's spread is inverse to its weight")
    if not doubts:
        return []
    return [f"These intervals may be too short: {method} {', and '.join(doubts)}. {_USE_AUTOMATIC}"]


def _indicators(problem: Problem) -> Ints:
    """The coefficients of the columns that hold both 0 and 1, and nothing else."""
    head = problem.X[:64]  # the first rows rule out most columns
    hopeful = np.flatnonzero(np.isin(head, (0, 1)).all(axis=0))
    found = [j for j in hopeful.tolist() if np.unique(problem.X[:, j]).tolist() == [0, 1]]
    return np.array(found, np.int64) + problem.intercept


def sampling_cautions(sampling: Sampling) -> list[str]:
    count, source = sampling.unit_count, f"“{sampling.name}” has" if sampling.name else "There are"
    if sampling.is_clustered and count < LEAST_GROUPS:
        return [
            f"{source} only {counted(count, 'group')}, and clustered intervals may be too short "
            f"with fewer than {LEAST_GROUPS}."
        ]
    if sampling.is_serial and count < _LEAST_PERIODS:
        return [
            f"With only {counted(count, 'period')}, little can be learnt of their dependence on one another."
        ]
    return []
