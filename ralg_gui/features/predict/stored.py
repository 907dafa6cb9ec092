"""The page's options, with the rows to predict, and the fitted band in a project."""

from typing import Self

from ralg_gui.features.predict.analysis import PredictPageOptions
from ralg_gui.features.predict.model import PredictionModel, model_request
from ralg_gui.model.document import SlowResult
from ralg_gui.model.project.packing import Packer
from ralg_gui.model.project.schema import Count, FitRecord, Member, RegressionRecord, Text
from ralg_gui.model.project.stored_data import item_at
from ralg_gui.model.project.stored_pages import PageReader, PageRecord
from ralg_gui.model.project.stored_runs import read_fit
from solvers.statistics.prediction import PredictionOptions, Predictor


class PredictOptionsRecord(PageRecord):
    section, id = "options", PredictPageOptions.id

    band: PredictionOptions
    typed: tuple[tuple[str, Text], ...]
    new_rows: Count | None  # a dataset
    predicts_new_rows: bool

    @classmethod
    def store(cls, options: PredictPageOptions, packer: Packer) -> Self:
        return cls.of(
            options, new_rows=None if options.new_rows is None else packer.datasets(options.new_rows)
        )

    def restore(self, reader: PageReader) -> PredictPageOptions:
        rows = None if self.new_rows is None else item_at(reader.datasets, self.new_rows, "dataset")
        return PredictPageOptions(**self.fields(new_rows=rows))


class BandRecord(PageRecord):
    id = "band"

    regression: RegressionRecord
    options: PredictionOptions
    fit: FitRecord
    edges: Member | None
    description: str

    @classmethod
    def store(cls, model: PredictionModel, packer: Packer) -> Self:
        predictor = model.predictor
        return cls.of(
            predictor,
            regression=packer.regression(model.design),
            options=PredictionOptions(predictor.level),
            fit=packer.fit(predictor.fit),
            edges=packer.optional(predictor.edges),
        )

    def restore(self, reader: PageReader) -> SlowResult:
        design = reader.design(self.regression)
        problem, fit = design.problem, read_fit(self.fit, design.problem, reader.archive)
        edges = None if self.edges is None else reader.finite(self.edges, 2, 1 + problem.X.shape[1])
        predictor = Predictor.with_band(
            problem, fit, edges, self.description, self.options.level, reader.driver
        )
        model = PredictionModel.of(design, predictor, reader.driver)
        return SlowResult(model_request(model.run, self.options).key, model)
