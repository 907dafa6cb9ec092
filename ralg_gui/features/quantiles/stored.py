"""The fitted quantiles in a project."""

from collections.abc import Sequence
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from ralg_gui.features.quantiles.analysis import QuantileResult, quantiles_request
from ralg_gui.model.document import SlowResult
from ralg_gui.model.project.contents import require
from ralg_gui.model.project.packing import Packer
from ralg_gui.model.project.schema import Count, InferenceRecord, Member, Record, RegressionRecord
from ralg_gui.model.project.stored_pages import PageReader, PageRecord
from ralg_gui.model.project.stored_runs import read_inference
from solvers.statistics.equal_slopes import SlopeTest
from solvers.statistics.inference import FORMULAS, Inference, InferenceOptions
from solvers.statistics.quantiles import MAX_QUANTILES, Crossing, QuantileFits


class SlopeTestRecord(Record):
    statistic: float | None
    degrees: tuple[Count, Count] | None
    p_value: float | None
    p_values: Member | None
    taus: tuple[float, ...]
    method: str
    reason: str | None


class QuantilesRecord(PageRecord):
    id = "quantiles"

    regression: RegressionRecord
    options: InferenceOptions
    taus: Member
    points: Member
    objectives: Member
    optimal: Member
    dropped: tuple[Count, ...]
    nearly_dependent: tuple[Count, ...]
    crossings: tuple[Crossing, ...]
    inferences: Annotated[list[InferenceRecord], Field(min_length=1, max_length=MAX_QUANTILES)]
    goodness: Member
    least_squares: Member | None
    least_squares_inference: InferenceRecord | None
    slope_test: SlopeTestRecord

    @classmethod
    def store(cls, found: QuantileResult, packer: Packer) -> Self:
        fits, squares = found.fits, found.fits.least_squares_inference
        return cls.of(
            fits,
            regression=packer.regression(found.design),
            options=found.options,
            inferences=list(map(packer.inference, fits.inferences)),
            least_squares_inference=squares and packer.inference(squares),
            slope_test=SlopeTestRecord.of(fits.slope_test, **packer.arrays(fits.slope_test, "p_values")),
            **packer.arrays(fits, "taus", "points", "objectives", "optimal", "goodness", "least_squares"),
        )

    def restore(self, reader: PageReader) -> SlowResult:
        design, archive, count = reader.design(self.regression), reader.archive, len(self.inferences)
        problem, m, test, squares = (
            design.problem,
            design.problem.m,
            self.slope_test,
            self.least_squares_inference,
        )
        taus = reader.floats(self.taus, count)
        inferences = tuple(read_inference(each, m, archive) for each in self.inferences)
        require(
            (np.diff(np.r_[0, taus, 1]) > 0).all()
            and _are_comparable(inferences)
            and all(0 <= crossing.worst_row < problem.n for crossing in self.crossings)
            and all(column < problem.X.shape[1] for column in self.dropped + self.nearly_dependent)
            and (self.least_squares is None) == (squares is None),
            "the quantiles do not match their model",
        )
        fits = QuantileFits(
            taus,
            reader.finite(self.points, count, m),
            reader.floats(self.objectives, count),
            archive.array(self.optimal, np.bool_, count),
            self.dropped,
            self.nearly_dependent,
            self.crossings,
            inferences,
            reader.floats(self.goodness, count),
            None if self.least_squares is None else reader.finite(self.least_squares, m),
            None if squares is None else read_inference(squares, m, archive),
            SlopeTest(
                **test.fields(p_values=None if test.p_values is None else reader.floats(test.p_values, m))
            ),
            problem.intercept,
        )
        key = quantiles_request(design, tuple(taus.tolist()), self.options).key
        return SlowResult(key, QuantileResult(design, self.options, fits))


def _are_comparable(inferences: Sequence[Inference]) -> bool:
    """A test of two quantiles needs their errors to be of one method, and their roots of one width."""
    given = [each for each in inferences if each.root is not None]
    roots = (each.root if each.method in FORMULAS else each.shared_root for each in given)
    widths = {None if root is None else root.shape[1] for root in roots}
    return len({each.method for each in given}) <= 1 and len(widths) <= 1
