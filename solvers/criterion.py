"""What is minimised, apart from the data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from solvers.inputs import Refusal
from solvers.losses import NAMED_LOSSES
from solvers.losses.concave import RHO_CHOICES, ConcaveLoss
from solvers.losses.loss import Loss
from solvers.losses.penalty import Penalty
from solvers.losses.power import PowerLoss
from solvers.parameters import Settings, parameter
from solvers.wording import number

# With these changes, any criterion has a power of the residual as its loss.
POWER_LOSS: dict[str, Any] = {"rho": None, "rho_scale": None, "loss": None}


@dataclass(frozen=True)
class Criterion(Settings):
    """The objective f(a) = Σ wᵢφ(rᵢ) + λ Σ |sⱼaⱼ|^q, apart from the data.

    The loss φ(r) is c(r)|r|^p, where c is 2τ for r ≥ 0 and 2(1 − τ) below; or with `rho`, ρ(|r| / rho_scale);
    or the one that `loss` names. sⱼ is column j's standard deviation under `standardize`, and otherwise 1.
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
        "The size of an ordinary residual. Robust: 1.4826 × the median non-zero LAD residual, or for MM "
        "the least robust scale of any fit. Golovanov's published fits use 1.",
        low=0,
        exclusive=True,
        none_means="robust",
    )
    loss: str | None = parameter(
        None,
        "Loss",
        "Another loss than a power of the residual. Huber's is least squares for all but the far rows. "
        "MM ignores far rows, even those with outlying predictors.",
        kind=str,
        choices={name: loss.title for name, loss in NAMED_LOSSES.items()},
        none_means="a power",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.rho is not None and (self.p, self.tau, self.lam) != (1, 0.5, 0):
            raise Refusal("Generalised LAD (rho) takes no power p, quantile tau or penalty lam.")
        if self.loss is not None and (self.p, self.tau, self.rho) != (1, 0.5, None):
            raise Refusal(f"The loss {self.loss} takes no power p, quantile tau or function rho.")
        if self.is_mm and self.lam:
            raise Refusal("The MM-estimator takes no penalty lam.")

    @cached_property
    def loss_function(self) -> Loss:
        """φ. A scale that has not been filled in counts as 1."""
        scale = self.rho_scale or 1.0
        if self.loss is not None:
            return NAMED_LOSSES[self.loss].with_scale(scale)
        return PowerLoss.of(self.p, self.tau) if self.rho is None else ConcaveLoss.of(self.rho, scale)

    @property
    def penalty(self) -> Penalty:
        return Penalty(self.lam, self.q, self.standardize)

    @property
    def is_convex(self) -> bool:
        return self.loss_function.is_convex

    @property
    def is_mm(self) -> bool:
        """Whether this is the MM-estimator. It and generalised LAD are the criteria that are not convex."""
        return self.loss == "mm"

    @property
    def is_piecewise_linear(self) -> bool:
        """Whether this is a linear programme: LAD or a quantile, perhaps with a lasso penalty."""
        return self.loss_function.is_piecewise_linear and (self.lam == 0 or self.q == 1)

    @property
    def is_least_squares(self) -> bool:
        """Plain, with no penalty."""
        return self.loss_function.is_least_squares and self.lam == 0

    @property
    def lacks_scale(self) -> bool:
        """Whether the loss has a scale that is still to be found from the data."""
        return self.rho_scale is None and self.loss_function.has_scale

    @property
    def name(self) -> str:
        """Of the model, such as "LAD + lasso λ = 2"."""
        return self.loss_function.name + (f" + {self.penalty.name}" if self.lam else "")

    @property
    def symbol(self) -> str:
        """The authors' letter for the objective: Q for LAD, W for generalised LAD, and otherwise f."""
        return (
            "Q"
            if self.is_piecewise_linear and (self.tau, self.lam) == (0.5, 0)
            else self.loss_function.symbol
        )

    def formula(self, weighted: bool) -> str:
        loss = f"min Σ {'wᵢ ' if weighted else ''}{self.loss_function.formula('yᵢ − a·xᵢ')}"
        return f"{loss} + {self.penalty.formula}" if self.lam else loss

    @property
    def key(self) -> str:
        """What the formula's other letters stand for."""
        loss = self.loss_function
        scale = loss.usual_scale if self.rho_scale is None else number(self.rho_scale)
        parts = loss.key, f"s is {scale}" if loss.has_scale else "", self.penalty.key if self.lam else ""
        return "; ".join(filter(None, parts))
