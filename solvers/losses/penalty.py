"""The penalty on the coefficients: the lasso, ridge and all between."""

from typing import NamedTuple

from solvers.arrays import Floats
from solvers.losses.power import PowerLoss
from solvers.wording import number, superscript


class Penalty(NamedTuple):
    """λ Σ |sⱼaⱼ|^q. To the methods it is one more row for each coefficient, with `loss` and `weights`."""

    lam: float
    q: float
    standardize: bool  # whether s is each column's standard deviation, or 1

    @property
    def loss(self) -> PowerLoss:
        """Of one coefficient: its value, derivative and conjugate."""
        return PowerLoss(self.q, 1.0, 1.0)

    def weights(self, scales: Floats) -> Floats:
        return self.lam * scales**self.q

    def value(self, scales: Floats, point: Floats) -> float:
        return self.lam * float(self.loss.values(scales * point).sum())

    @property
    def name(self) -> str:
        kind = {1.0: "lasso", 2.0: "ridge"}.get(self.q, f"q = {number(self.q)},")
        return f"{kind} λ = {number(self.lam, 4)}"

    @property
    def formula(self) -> str:
        return f"{number(self.lam, 4)} Σ |{'sⱼaⱼ' if self.standardize else 'aⱼ'}|{superscript(self.q)}"

    @property
    def key(self) -> str:
        return "sⱼ is column j's standard deviation" if self.standardize else "aⱼ is in the data's units"
