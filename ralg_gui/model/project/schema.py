"""The manifest, project.json. Its records mirror the values that they store, field by field.

Columns, tables and datasets are listed once and named by position, since runs share them.
Settings are stored as they declare themselves, so a new method or parameter changes nothing here.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat, PlainSerializer

from ralg_gui.model.project.contents import View
from ralg_gui.model.spec import Spec
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Kind
from solvers.criterion import Criterion
from solvers.functions import ConvexFunction
from solvers.statistics.inference import InferenceOptions

FORMAT = "ralg-gui project"
VERSION = 2  # version 1 lacks only fields that have defaults, and names the page by its title
MAX_RUNS = 1_000
MAX_DATASETS = MAX_RUNS + 10  # the document, the rows to predict and each slow result may have their own
MAX_TERMS = 50_000
MAX_FACTORS = 100


def _sound_spec(spec: Spec) -> Spec:
    if len(spec.terms) > MAX_TERMS:
        raise ValueError(f"a model can have at most {MAX_TERMS:,} terms")
    if not all(0 < len(term.factors) <= MAX_FACTORS for term in spec.terms):
        raise ValueError(f"a term must have from 1 to {MAX_FACTORS} factors")
    if any(factor.lag < 0 for factor in (spec.response, *spec.predictors)):
        raise ValueError("a lag cannot be negative")
    return spec


def _sound_view(view: View) -> View:
    if min(view.cut.across, view.cut.up or 0) < 0 or view.cut.across == view.cut.up:
        raise ValueError("the cut needs two different coefficients")
    return view


Member = str  # the name of an array or a list of texts in the archive
Count = Annotated[int, Field(ge=0, lt=2**63)]
# A file's name may hold bytes that are no text; they must not keep the work from being saved.
Text = Annotated[str, PlainSerializer(lambda text: text.encode(errors="replace").decode())]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", ser_json_inf_nan="strings", defer_build=True)

    @classmethod
    def of(cls, value: object, **stored: Any) -> Self:
        """The value's own fields, but for those that are `stored` in another form."""
        own = {name: getattr(value, name) for name in cls.model_fields if name not in stored}
        return cls(**own, **stored)

    def fields(self, **restored: Any) -> dict[str, Any]:
        """The reverse of `of`."""
        return dict(self) | restored


class UnreadableRecord(Record):
    rows: Member
    texts: Member


class ColumnRecord(Record):
    name: str
    kind: Kind
    values: Member
    levels: Member | None = None
    unreadable: UnreadableRecord | None = None
    unit: Text = ""
    description: Text = ""
    hidden: bool = False


class TableRecord(Record):
    columns: Annotated[list[Count], Field(min_length=1)]
    row_numbers: Member


class DatasetRecord(Record):
    name: Text
    table: Count
    source: Text | None = None
    options: ImportOptions | None = None
    chosen: ImportOptions = ImportOptions()
    edited: bool = False
    notes: tuple[Text, ...] = ()
    excluded: Member | None = None
    label: str | None = None
    truth: dict[str, FiniteFloat] = {}


class RegressionRecord(Record):
    dataset: Count
    spec: Annotated[Spec, AfterValidator(_sound_spec)]


class MethodRecord(Record):
    name: str
    parameters: dict[str, bool | int | float | str | None] = {}


class DocumentRecord(Record):
    """Its subject is either a regression or a function."""

    regression: RegressionRecord | None = None
    function: ConvexFunction | None = None
    method: MethodRecord
    start: tuple[FiniteFloat, ...] | None = None
    inference: InferenceOptions = InferenceOptions()
    notes: Text = ""


class TraceRecord(Record):
    columns: dict[str, Member]
    protocol: Member


class ResultRecord(Record):
    point: Member
    objective: float
    lower_bound: float | None
    optimal: bool
    method: MethodRecord
    stop: str
    iterations: Count
    evaluations: Count
    seconds: FiniteFloat
    trace: TraceRecord | None
    before_finish: float | None = None


class FitRecord(ResultRecord):
    criterion: Criterion
    has_intercept: bool
    dropped: tuple[Count, ...]
    nearly_dependent: tuple[Count, ...] = ()
    basis: tuple[Count, ...]
    unique: bool | None


class JointTestRecord(Record):
    df: Count
    statistic: float | None
    denominator_df: float | None
    p_value: float | None
    reason: str | None


class InferenceRecord(Record):
    method: str
    description: str
    level: Annotated[float, Field(gt=0, lt=1)]
    se: Member | None
    low: Member | None
    high: Member | None
    p_values: Member | None
    reason: str | None
    root: Member | None
    cautions: tuple[str, ...] = ()
    tests: dict[str, JointTestRecord] = {}
    freedom: Member | None = None
    span: Annotated[Count, Field(ge=1)] = 1
    shared_root: Member | None = None
    shared_freedom: FiniteFloat | None = None


class RunRecord(Record):
    """Its result is a fit for a regression, and a minimum for a function."""

    document: DocumentRecord
    fit: FitRecord | None = None
    minimum: ResultRecord | None = None
    colour: Count = 0
    name: Text | None = None
    shown: bool = True
    least_squares: FitRecord | None = None
    goodness: float | None = None
    inference: InferenceRecord | None = None
    other_inferences: list[tuple[InferenceOptions, InferenceRecord]] = []
    ranges: Member | None = None


class Heading(BaseModel):
    """All that every version has in common."""

    format: Literal["ralg-gui project"]
    version: Annotated[int, Field(ge=1)]


class Manifest(Record):
    format: str = FORMAT
    version: int = VERSION
    document: DocumentRecord
    options: Any = None  # `manifest_with_features` gives these two their types
    results: Any = None
    view: Annotated[View, AfterValidator(_sound_view)] = View()
    runs: Annotated[list[RunRecord], Field(max_length=MAX_RUNS)] = []
    current: int = -1
    datasets: Annotated[list[DatasetRecord], Field(max_length=MAX_DATASETS)] = []
    tables: Annotated[list[TableRecord], Field(max_length=MAX_DATASETS)] = []
    columns: Annotated[list[ColumnRecord], Field(fail_fast=True)] = []
