"""What is minimised, apart from the data."""

from dataclasses import dataclass

from solvers.errors import Refusal
from solvers.parameters import Settings, parameter

RHO_CHOICES = {"arctan": "arctan t", "sqrt": "√t", "log": "log(1 + t)", "exp": "1 − exp(−t)"}


@dataclass(frozen=True)
class Criterion(Settings):
    """f(a) = Σ w c(r) |r|^p + λ Σ |s·a|^q, or with `rho` W(a) = Σ w ρ(|r| / rho_scale).

    c(r) is 2τ for r ≥ 0 and 2(1 − τ) below. s is each column's standard deviation
    under `standardize`, and otherwise 1.
    """

    p: float = parameter(1.0, "Power p", "1 resists outliers (LAD); 2 is least squares.", low=1, high=2)
    tau: float = parameter(
        0.5,
        "Quantile τ",
        "The share of rows below the fit; 0.5 is the median.",
        low=0,
        high=1,
        exclusive=True,
    )
    lam: float = parameter(0.0, "Strength λ", "How hard the coefficients are pulled towards zero.", low=0)
    q: float = parameter(
        1.0, "Power q", "1 sets coefficients to zero (lasso); 2 shrinks them (ridge).", low=1, high=2
    )
    standardize: bool = parameter(
        False,
        "Standardise",
        "Penalise each coefficient times its column's standard deviation, whatever the units.",
    )
    rho: str | None = parameter(
        None,
        "Function ρ",
        "A concave loss, which all but ignores far outliers (generalised LAD).",
        kind=str,
        choices=RHO_CHOICES,
        none_means="none",
    )
    rho_scale: float | None = parameter(
        None,
        "Scale s",
        "The size of an ordinary residual. Robust: 1.4826 × the median non-zero LAD residual. "
        "The talk uses 1.",
        low=0,
        exclusive=True,
        none_means="robust",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rho is not None and (self.p, self.tau, self.lam) != (1, 0.5, 0):
            raise Refusal("Generalised LAD (rho) takes no power p, quantile tau or penalty lam.")

    @property
    def is_convex(self) -> bool:
        return self.rho is None

    @property
    def is_piecewise_linear(self) -> bool:
        """Whether this is a linear programme: LAD or a quantile, perhaps with a lasso penalty."""
        return self.is_convex and self.p == 1 and (self.lam == 0 or self.q == 1)
