"""What the user has set on the analysis pages. It is part of the document, so it is undone and saved."""

from dataclasses import dataclass, field, replace

from ralg_gui.features.quantiles.analysis import USUAL_TAUS
from ralg_gui.model.dataset import Dataset
from solvers.criterion import Criterion
from solvers.parameters import Settings, parameter
from solvers.statistics.power_map import MapOptions
from solvers.statistics.prediction import PredictionOptions
from solvers.statistics.validation import ValidationOptions
from solvers.statistics.windows import Windows


@dataclass(frozen=True)
class Horizon(Settings):
    steps: int = parameter(10, "Steps ahead", "How far to forecast.", low=1, high=500)
    level: float = parameter(
        0.9, "Band", "The share of simulated futures that the band holds.", low=0.5, high=0.99
    )


@dataclass(frozen=True)
class PenaltyKind:
    q: float
    standardize: bool

    def __post_init__(self) -> None:
        Criterion(q=self.q)  # refuses a q that is out of range

    @classmethod
    def of(cls, criterion: Criterion) -> "PenaltyKind":
        return cls(criterion.q, criterion.standardize)


@dataclass(frozen=True)
class Analyses:
    taus: str = USUAL_TAUS[0]  # as typed
    penalty: PenaltyKind | None = None  # to validate; None takes the model's
    model_penalty: PenaltyKind | None = None  # the model's, when that was chosen
    penalty_path: ValidationOptions = field(default_factory=ValidationOptions)
    power_map: MapOptions = field(default_factory=MapOptions)
    band: PredictionOptions = field(default_factory=PredictionOptions)
    typed: tuple[tuple[str, str], ...] = ()  # an input's name, and the text to predict for
    new_rows: Dataset | None = None  # of a file to predict for
    predicts_new_rows: bool = False  # and not the typed values
    horizon: Horizon = field(default_factory=Horizon)
    windows: Windows | None = None  # None suits them to the data
    series_group: str | None = None  # the member of the Group to show and forecast; None is the first

    def penalty_for(self, model: Criterion) -> PenaltyKind:
        """The chosen kind, unless the model has been given another penalty since."""
        is_overruled = model.lam > 0 and PenaltyKind.of(model) != self.model_penalty
        return PenaltyKind.of(model) if self.penalty is None or is_overruled else self.penalty

    def with_penalty(self, kind: PenaltyKind, model: Criterion) -> "Analyses":
        return replace(self, penalty=kind, model_penalty=PenaltyKind.of(model))
