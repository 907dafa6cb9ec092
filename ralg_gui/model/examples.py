"""The bundled examples, each with its model already set. They are listed in assets/examples/examples.toml."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ralg_gui.model import terms
from ralg_gui.model.coding import INTERCEPT
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.roles import Find, Role
from ralg_gui.model.spec import Factor, Spec, Term, Transform, default_spec
from ralg_gui.resources import ASSETS
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Table
from solvers.samples import Recipe
from solvers.wording import counted

_FOLDER = ASSETS / "examples"


@dataclass(frozen=True)
class Example:
    """Either a file with its model, or a recipe for generated data. What a model leaves open is found."""

    title: str
    about: str
    file: str | None = None
    credit: str = ""
    response: str | None = None
    predictors: list[str] | None = None
    lags: int = 0
    log_response: bool = False
    splines: Mapping[str, int] = field(default_factory=dict)  # a predictor's degrees of freedom
    interactions: Sequence[Sequence[str]] = ()
    tau: float = 0.5
    time: Role = Find.AUTOMATICALLY
    group: Role = Find.AUTOMATICALLY
    recipe: Mapping[str, Any] = field(default_factory=dict)

    def load(self) -> Regression:
        if self.file is None:
            generated = generate(Recipe(**self.recipe))
            return replace(generated, dataset=replace(generated.dataset, name=self.title))
        path = _FOLDER / self.file
        dataset = Dataset.of(path, read_table(path))
        notes = (f"Source: {self.credit}",)
        return Regression(replace(dataset, name=self.title, notes=notes), self._model(dataset))

    def _model(self, dataset: Dataset) -> Spec:
        spec = default_spec(dataset.table, self.response, self.predictors, time=self.time, group=self.group)
        spec = terms.with_lags(spec, [spec.response], self.lags)
        for columns in self.interactions:
            spec = terms.with_interaction(spec, list(map(Factor, columns)))
        for column, df in self.splines.items():
            spec = terms.with_splines(spec, [Factor(column)], dataset, df)
        if self.log_response:
            spec = terms.with_response_as(spec, Transform.LOG)
        return replace(spec, criterion=replace(spec.criterion, tau=self.tau))


@functools.cache
def examples() -> dict[str, Example]:
    listing = tomllib.loads((_FOLDER / "examples.toml").read_text(encoding="utf-8"))
    return {key: Example(**entry) for key, entry in listing.items()}


def example_named(name: str) -> Example | None:
    """The example whose own file this is or, if there is no such file, whose key it is."""
    path = Path(name)
    if not path.is_file():
        return examples().get(name)
    return next(
        (each for each in examples().values() if each.file and path.samefile(_FOLDER / each.file)), None
    )


def generate(recipe: Recipe) -> Regression:
    """A generated sample as data, with its model set."""
    sample = recipe.draw()
    width = sample.X.shape[1]
    names = ["x"] if width == 1 else [f"x{j + 1}" for j in range(width)]
    slopes = tuple(map(Term.of, names)) or (Term.of("y", lag=1),)
    dataset = Dataset(
        "Generated data",
        Table.of_numbers({**dict(zip(names, sample.X.T.copy(), strict=True)), "y": sample.y}),
        notes=(f"Generated from seed {recipe.seed}, with {counted(int(sample.outliers.sum()), 'outlier')}.",),
        truth=dict(zip([INTERCEPT, *(term.name for term in slopes)], sample.truth.tolist(), strict=True)),
    )
    return Regression(dataset, Spec(Factor("y"), slopes))
