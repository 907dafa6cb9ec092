"""Choosing the penalty: the requests, their tables and what they say."""

from dataclasses import asdict, dataclass, field, replace

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.document import PageOptions
from ralg_gui.model.request import Finding, Request, design_key
from solvers.cost import are_quick
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.statistics.power_map import MapOptions, PowerMap, map_powers
from solvers.statistics.validation import Validation, ValidationOptions, cross_validate
from solvers.wording import counted, in_sentence, number

_WARM_FITS = 5  # this many fits along a path take as long as one from nothing


@dataclass(frozen=True)
class PenaltyKind:
    q: float
    standardize: bool

    def __post_init__(self) -> None:
        Criterion(q=self.q)  # refuses a q that is out of range

    @classmethod
    def of(cls, criterion: Criterion) -> PenaltyKind:
        return cls(criterion.q, criterion.standardize)


@dataclass(frozen=True)
class PenaltyOptions(PageOptions):
    id = "penalty"

    kind: PenaltyKind | None = None  # to validate; None takes the model's
    model_kind: PenaltyKind | None = None  # the model's, when that was chosen
    penalty_path: ValidationOptions = field(default_factory=ValidationOptions)
    power_map: MapOptions = field(default_factory=MapOptions)

    def kind_for(self, model: Criterion) -> PenaltyKind:
        """The chosen kind, unless the model has been given another penalty since."""
        is_overruled = model.lam > 0 and PenaltyKind.of(model) != self.model_kind
        return PenaltyKind.of(model) if self.kind is None or is_overruled else self.kind


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    design: Design
    options: ValidationOptions
    validation: Validation

    def criterion_at(self, index: int) -> Criterion:
        scale = self.design.spec.criterion.rho_scale  # a robust one stays robust
        return replace(self.validation.path.criterion, lam=self.validation.lams[index], rho_scale=scale)


@dataclass(frozen=True, eq=False)
class PowerMapResult:
    design: Design
    options: MapOptions
    map: PowerMap

    @property
    def cells(self) -> list[tuple[int, int]]:
        """Those that are done, the best first."""
        errors = self.map.errors
        done = [(i, j) for i, j in np.argwhere(np.isfinite(errors)).tolist()]
        return sorted(done, key=lambda cell: errors[cell])

    @property
    def is_complete(self) -> bool:
        return not np.isnan(self.map.errors).any()

    def cell_at(self, p: float, q: float) -> tuple[int, int]:
        ps, qs = self.map.ps, self.map.qs
        return round((p - ps[0]) / (ps[1] - ps[0])), round((q - qs[0]) / (qs[1] - qs[0]))


def curve_request(
    design: Design, q: float, standardize: bool, options: ValidationOptions
) -> Request[ValidationCurve]:
    problem = design.problem.with_criterion(q=q, standardize=standardize, lam=0.0)

    def work(driver: Driver) -> ValidationCurve:
        return ValidationCurve(
            design, options, cross_validate(problem, options, driver, periods=design.periods())
        )

    fits = (options.folds + 1) * (1 + options.count // _WARM_FITS)
    quick = are_quick(fits, problem, curved=not (problem.loss.is_piecewise_linear and q == 1))
    return Request(
        (design_key(design, **asdict(problem.criterion)), options), work, quick, kept_as="penalty_path"
    )


def powers_request(design: Design, standardize: bool, options: MapOptions) -> Request[PowerMapResult]:
    shared = Criterion(tau=design.spec.criterion.tau, standardize=standardize)
    problem = replace(design.problem, criterion=shared)

    def made(found: PowerMap) -> PowerMapResult:
        return PowerMapResult(design, options, found)

    fits = options.steps**2 * (options.folds + 1) * (1 + options.count // _WARM_FITS)
    return Request(
        (design_key(design, **asdict(shared)), options),
        lambda driver: made(map_powers(problem, options, driver, periods=design.periods())),
        are_quick(fits, problem, curved=True),
        so_far=made,
        kept_as="power_map",
    )


def curve_grid(curve: ValidationCurve) -> Grid:
    validation, design = curve.validation, curve.design
    path = validation.path
    model = f"{path.criterion.name} of “{design.spec.response.name}” on {counted(design.problem.n, 'row')}"
    return Grid(
        "Penalty path",
        ["λ", "Error", "Slopes", "Std. error", *design.names],
        [validation.lams, validation.errors, path.nonzero, validation.se, *path.points.T],
        [
            f"{model}, with a penalty: {curve_formula(curve)} ({_key(path.criterion)}).",
            _error_words(validation.loss_name, curve.options),
            " ".join(curve_finding(curve)[1:]),
            "Coefficients are in the data's units.",
        ],
    )


def curve_finding(curve: ValidationCurve) -> Finding:
    validation = curve.validation
    best, simple = validation.best_index, validation.one_se_index

    def choice(index: int) -> str:
        slopes = counted(int(validation.path.nonzero[index]), "slope")
        return f"λ = {number(validation.lams[index], 4)}, with {slopes}"

    detail = f"Within one standard error: {choice(simple)}. {_folds_words(curve.options)}."
    if best == len(validation.lams) - 1:
        detail += " The least is at the weakest penalty tried, so none may be needed."
    return Finding("quiet", f"Least error at {choice(best)}.", detail)


def powers_grid(powers: PowerMapResult) -> Grid:
    found, design = powers.map, powers.design
    return Grid.of_rows(
        "Error over p and q",
        ["p", "q", "Best λ", "Error", "Std. error"],
        [
            (found.ps[i], found.qs[j], found.lams[i, j], found.errors[i, j], found.se[i, j])
            for i, j in powers.cells
        ],
        [
            f"Fits of “{design.spec.response.name}” on {counted(design.problem.n, 'row')}, "
            f"with the loss |r|^p and the penalty λ Σ |{'sⱼ' if found.criterion.standardize else ''}aⱼ|^q "
            f"({_key(found.criterion)}).",
            _error_words(found.loss_name, powers.options),
            *([] if powers.is_complete else ["The map is not finished."]),
        ],
    )


def powers_finding(powers: PowerMapResult) -> Finding:
    found, (i, j) = powers.map, powers.map.best_cell
    close = int(np.sum(found.errors <= found.errors[i, j] + found.se[i, j])) - 1
    return Finding(
        "quiet",
        f"Least error at p = {number(found.ps[i], 3)}, q = {number(found.qs[j], 3)}, "
        f"λ = {number(found.lams[i, j], 4)}.",
        f"Within one standard error of it: {counted(close, 'other cell')}. {_folds_words(powers.options)}.",
    )


def curve_formula(curve: ValidationCurve) -> str:
    """The model's formula, with λ left open."""
    criterion = replace(curve.validation.path.criterion, lam=1.0)
    return criterion.formula(curve.design.spec.weights is not None).replace("+ 1 Σ", "+ λ Σ")


def _key(criterion: Criterion) -> str:
    return replace(criterion, lam=1.0).key


def _error_words(loss_name: str, options: ValidationOptions) -> str:
    return f"Error: {in_sentence(loss_name)}, of held-out rows. {_folds_words(options)}."


def _folds_words(options: ValidationOptions) -> str:
    return f"{options.folds} folds {'in time order' if options.ordered else f'from seed {options.seed}'}"
