"""The analysis pages' slow results from their records, checked for what those pages assume."""

from collections.abc import Sequence

import numpy as np

from ralg_gui.model.analysis import penalty, prediction, quantiles
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Design
from ralg_gui.model.document import SlowResult
from ralg_gui.model.project import schema
from ralg_gui.model.project.archive import ArchiveReader
from ralg_gui.model.project.faults import require
from ralg_gui.model.project.stored_data import read_method, read_regression
from ralg_gui.model.project.stored_runs import Designs, read_fit, read_inference
from ralg_gui.model.windows import WindowResult, windows_key
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.statistics.equal_slopes import SlopeTest
from solvers.statistics.path import PenaltyPath
from solvers.statistics.power_map import PowerMap
from solvers.statistics.prediction import Predictor
from solvers.statistics.quantiles import QuantileFits
from solvers.statistics.validation import Validation
from solvers.statistics.windows import WindowFits


def read_results(
    records: schema.Results,
    datasets: Sequence[Dataset],
    designs: Designs,
    archive: ArchiveReader,
    driver: Driver,
) -> dict[str, SlowResult]:
    """Each result gets the key that its page will ask for, if the document is as it was then."""
    results = {}
    for name, record in records:
        if record is not None:
            driver.check()
            design = designs.of(read_regression(record.regression, datasets))
            results[name] = getattr(_Reader(design, archive, driver), name)(record)
    return results


class _Reader:
    """A method for each field of `schema.Results`."""

    def __init__(self, design: Design, archive: ArchiveReader, driver: Driver) -> None:
        self._design, self._archive, self._driver = design, archive, driver
        self._n, self._m = design.problem.n, design.problem.m

    def quantiles(self, record: schema.QuantilesRecord) -> SlowResult:
        archive, m, count = self._archive, self._m, len(record.inferences)
        taus, test, squares = (
            self._floats(record.taus, count),
            record.slope_test,
            record.least_squares_inference,
        )
        require(
            ((taus > 0) & (taus < 1)).all()
            and all(0 <= crossing.worst_row < self._n for crossing in record.crossings)
            and all(
                column < self._design.problem.X.shape[1]
                for column in record.dropped + record.nearly_dependent
            )
            and (record.least_squares is None) == (squares is None),
            "the quantiles do not match their model",
        )
        fits = QuantileFits(
            taus,
            self._finite(record.points, count, m),
            self._floats(record.objectives, count),
            archive.array(record.optimal, np.bool_, count),
            record.dropped,
            record.nearly_dependent,
            record.crossings,
            tuple(read_inference(each, m, archive) for each in record.inferences),
            self._floats(record.goodness, count),
            None if record.least_squares is None else self._finite(record.least_squares, m),
            None if squares is None else read_inference(squares, m, archive),
            SlopeTest(
                **test.fields(p_values=None if test.p_values is None else self._floats(test.p_values, m))
            ),
        )
        key = quantiles.quantiles_request(self._design, tuple(taus.tolist()), record.options).key
        return SlowResult(key, quantiles.Quantiles(self._design, record.options, fits))

    def penalty_path(self, record: schema.PenaltyPathRecord) -> SlowResult:
        criterion, count, m = record.criterion, record.options.count, self._m
        lams = self._finite(record.lams, count)
        require((lams > 0).all() and criterion.is_convex, "a penalty path has no penalty")
        path = PenaltyPath(
            criterion, lams, self._finite(record.points, count, m), self._finite(record.scales, m)
        )
        errors, se = self._floats(record.errors, count), self._floats(record.se, count)
        key = penalty.curve_request(self._design, criterion.q, criterion.standardize, record.options).key
        curve = penalty.Curve(self._design, record.options, Validation(path, errors, se, record.loss_name))
        return SlowResult(key, curve)

    def power_map(self, record: schema.PowerMapRecord) -> SlowResult:
        criterion, steps = record.criterion, record.options.steps
        errors, se, lams = (
            self._floats(each, steps, steps) for each in (record.errors, record.se, record.lams)
        )
        done = lams[np.isfinite(errors)]
        is_sound = len(done) > 0 and ((done > 0) & np.isfinite(done)).all() and criterion.is_convex
        require(is_sound, "the map of p and q has no sound cell")
        powers = record.options.powers
        found = PowerMap(criterion, powers, powers, errors, se, lams, record.loss_name)
        key = penalty.powers_request(self._design, criterion.standardize, record.options).key
        return SlowResult(key, penalty.Powers(self._design, record.options, found))

    def windows(self, record: schema.WindowsRecord) -> SlowResult:
        planned, method = record.windows.starts(self._design.group_sizes, self._m), read_method(record.method)
        objectives = self._floats(record.objectives, None)
        count = len(objectives)
        require(0 < count <= len(planned), "the windows do not match their model")
        fits = WindowFits(
            record.windows.size,
            len(planned),
            planned[:count],
            self._floats(record.points, count, self._m),
            objectives,
            self._archive.array(record.proved, np.bool_, count),
            self._archive.array(record.optimal, np.bool_, count),
            record.seconds,
            record.warm_up,
        )
        key = windows_key(self._design, record.windows, method)
        return SlowResult(key, WindowResult(self._design, record.windows, method, fits))

    def band(self, record: schema.BandRecord) -> SlowResult:
        problem, driver = self._design.problem, self._driver
        fit = read_fit(record.fit, problem, self._archive)
        edges = None if record.edges is None else self._finite(record.edges, 2, 1 + problem.X.shape[1])
        predictor = Predictor.with_band(problem, fit, edges, record.description, record.options.level, driver)
        model = prediction.Model.of(self._design, predictor, driver)
        return SlowResult(prediction.model_request(model.run, record.options).key, model)

    def _floats(self, member: str, *shape: int | None) -> Floats:
        return self._archive.array(member, np.float64, *shape)

    def _finite(self, member: str, *shape: int) -> Floats:
        values = self._floats(member, *shape)
        require(np.isfinite(values).all(), f"{member} holds a value that is no number")
        return values
