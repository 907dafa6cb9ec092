"""A criterion in words and symbols."""

from ralg_gui.model.design import Regression
from ralg_gui.model.document import Subject
from ralg_gui.model.wording import number
from solvers.criterion import RHO_CHOICES, Criterion

_RAISED = str.maketrans("0123456789.", "⁰¹²³⁴⁵⁶⁷⁸⁹˙")


def model_name(criterion: Criterion) -> str:
    if criterion.rho is not None:
        return f"GLAD ({criterion.rho})"
    tau = number(criterion.tau)
    if criterion.tau == 0.5:
        name = {1.0: "LAD", 2.0: "Least squares"}.get(criterion.p, f"Power {number(criterion.p)}")
    else:
        named = {1.0: f"Quantile {tau}", 2.0: f"Expectile {tau}"}
        name = named.get(criterion.p, f"Power {number(criterion.p)}, τ = {tau}")
    if criterion.lam == 0:
        return name
    penalty = {1.0: "lasso", 2.0: "ridge"}.get(criterion.q, f"q = {number(criterion.q)},")
    return f"{name} + {penalty} λ = {number(criterion.lam, 4)}"


def objective_symbol(subject: Subject | None) -> str:
    """The talks' letters: Q for LAD, W for generalised LAD, and otherwise f."""
    if not isinstance(subject, Regression):
        return "f"
    criterion = subject.spec.criterion
    if criterion.rho is not None:
        return "W"
    return "Q" if (criterion.p, criterion.tau, criterion.lam) == (1, 0.5, 0) else "f"


def formula(criterion: Criterion, weighted: bool) -> str:
    weight = "wᵢ " if weighted else ""
    if criterion.rho is not None:
        return f"min Σ {weight}ρ(|yᵢ − a·xᵢ| / s)"
    side = "" if criterion.tau == 0.5 else "cᵢ "
    text = f"min Σ {weight}{side}|yᵢ − a·xᵢ|{_power(criterion.p)}"
    if criterion.lam > 0:
        penalised = "sⱼaⱼ" if criterion.standardize else "aⱼ"
        text += f" + {number(criterion.lam, 4)} Σ |{penalised}|{_power(criterion.q)}"
    return text


def formula_key(criterion: Criterion) -> str:
    """What the formula's other letters stand for."""
    if criterion.rho is not None:
        scale = (
            "a robust scale of the LAD residuals"
            if criterion.rho_scale is None
            else number(criterion.rho_scale)
        )
        return f"ρ(t) = {RHO_CHOICES[criterion.rho]}; s is {scale}"
    parts = []
    if criterion.tau != 0.5:
        parts.append(
            f"cᵢ is {number(2 * criterion.tau)} above the fit, {number(2 - 2 * criterion.tau)} below"
        )
    if criterion.lam > 0:
        parts.append(
            "sⱼ is column j's standard deviation" if criterion.standardize else "aⱼ is in the data's units"
        )
    return "; ".join(parts)


def _power(exponent: float) -> str:
    return "" if exponent == 1 else number(exponent, 4).translate(_RAISED)
