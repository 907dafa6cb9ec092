"""Classic convex functions on which to watch a method work."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from solvers.arrays import Floats
from solvers.inputs import Refusal
from solvers.parameters import Settings, parameter


class Definition(NamedTuple):
    formula: str
    start: Floats
    minimum: float
    evaluate: Callable[[Floats], tuple[Floats, Floats]]  # f and a subgradient at each row


def _largest_quadratic(A: Floats, b: Floats, c: Floats) -> Callable[[Floats], tuple[Floats, Floats]]:
    """max over k of xᵀAₖx − bₖ·x + cₖ."""

    def evaluate(points: Floats) -> tuple[Floats, Floats]:
        products = points @ A
        pieces = np.einsum("kij,ij->ik", products, points) - points @ b.T + c
        rows, largest = np.arange(len(points)), pieces.argmax(axis=1)
        return pieces[rows, largest], 2 * products[largest, rows] - b[largest]

    return evaluate


def _maxquad() -> Definition:
    k, i, j = np.ogrid[1:6, 1:11, 1:11]
    A = np.exp(np.minimum(i, j) / np.maximum(i, j)) * np.cos(i * j) * np.sin(k) * (i != j)
    A += (i == j) * (i * np.abs(np.sin(k)) / 10 + np.abs(A).sum(axis=2, keepdims=True))
    b = (np.exp(i / k) * np.sin(i * k))[:, :, 0]
    formula = "f(x) = max (xᵀAₖx − bₖᵀx), k = 1, …, 5"
    return Definition(formula, np.ones(10), -0.84140833459641, _largest_quadratic(A, b, np.zeros(5)))


def _shor() -> Definition:
    b = np.array([1, 5, 10, 2, 4, 3, 1.7, 2.5, 6, 3.5])
    digits = ("00000", "21113", "12112", "14122", "32101", "02101", "11111", "10121", "00210", "11200")
    a = np.array([list(centre) for centre in digits], dtype=float)
    # Each bₖ‖x − aₖ‖², multiplied out. A string of `digits` holds the five coordinates of one centre aₖ.
    evaluate = _largest_quadratic(b[:, None, None] * np.eye(5), 2 * b[:, None] * a, b * (a**2).sum(axis=1))
    return Definition("f(x) = max bₖ‖x − aₖ‖², k = 1, …, 10", np.eye(5)[4], 22.60016209577, evaluate)


def _ravine(dimension: int, steepness: float, power: int) -> Definition:
    weights = steepness ** (power * np.arange(dimension))

    def evaluate(points: Floats) -> tuple[Floats, Floats]:
        offsets = points - 1
        slopes = np.sign(offsets) if power == 1 else offsets
        return (slopes * offsets) @ weights, power * weights * slopes

    formula = f"f(x) = Σ {steepness**power:g}ⁱ⁻¹ " + ("|xᵢ − 1|" if power == 1 else "(xᵢ − 1)²")
    return Definition(f"{formula}, i = 1, …, {dimension}", np.zeros(dimension), 0.0, evaluate)


TITLES = {
    "maxquad": "Maxquad",
    "shor": "Shor's function",
    "ravine": "Non-smooth ravine",
    "smooth-ravine": "Smooth ravine",
}
_RAVINE_POWERS = {"ravine": 1, "smooth-ravine": 2}


def _is_ravine(function: ConvexFunction) -> bool:
    return function.name in _RAVINE_POWERS


@dataclass(frozen=True)
class ConvexFunction(Settings):
    """A function for `minimize`: `minimize(function, function.start)`."""

    name: str = parameter("maxquad", "Function", "Each has a known minimum.", choices=TITLES)
    dimension: int = parameter(
        10, "Dimension", "The number of variables.", low=1, high=100, applies=_is_ravine
    )
    steepness: float = parameter(
        2.0,
        "Steepness",
        "How many times narrower the ravine is along each variable than along the one before.",
        low=1,
        high=10,
        applies=_is_ravine,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if _is_ravine(self) and self.steepness ** (self.dimension - 1) > 1e50:
            raise Refusal("This ravine is too narrow to compute with. Lower the steepness or the dimension.")

    @cached_property
    def _definition(self) -> Definition:
        if _is_ravine(self):
            return _ravine(self.dimension, self.steepness, _RAVINE_POWERS[self.name])
        return _maxquad() if self.name == "maxquad" else _shor()

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def formula(self) -> str:
        return self._definition.formula

    @property
    def size(self) -> int:
        """The number of variables."""
        return len(self._definition.start)

    @property
    def start(self) -> Floats:
        """The customary x0."""
        return self._definition.start.copy()

    @property
    def minimum(self) -> float:
        """The least value, f*."""
        return self._definition.minimum

    def __call__(self, x: ArrayLike) -> tuple[float, Floats]:
        """f and a subgradient at x."""
        f, g = self._definition.evaluate(self._checked([x]))
        return float(f[0]), g[0]

    def values(self, points: ArrayLike) -> Floats:
        """f at each row of `points`."""
        rows = self._checked(points)
        blocks = np.array_split(rows, 1 + rows.size // 20_000)  # each fits the cache
        return np.concatenate([self._definition.evaluate(block)[0] for block in blocks])

    def _checked(self, points: object) -> Floats:
        rows = np.asarray(points, dtype=float)
        if rows.shape[1:] != (self.size,):
            raise Refusal(
                f"{self.title} takes points of {self.size} variables, not of shape {rows.shape[1:]}."
            )
        return rows
