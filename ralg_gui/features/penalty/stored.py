"""The validated path and the map over p and q in a project."""

from typing import Self

import numpy as np

from ralg_gui.features.penalty.analysis import PowerMapResult, ValidationCurve, curve_request, powers_request
from ralg_gui.model.document import SlowResult
from ralg_gui.model.project.contents import require
from ralg_gui.model.project.packing import Packer
from ralg_gui.model.project.schema import Member, RegressionRecord
from ralg_gui.model.project.stored_pages import PageReader, PageRecord
from solvers.criterion import Criterion
from solvers.statistics.path import PenaltyPath
from solvers.statistics.power_map import MapOptions, PowerMap
from solvers.statistics.validation import Validation, ValidationOptions


class PenaltyPathRecord(PageRecord):
    id = "penalty_path"

    regression: RegressionRecord
    options: ValidationOptions
    criterion: Criterion
    lams: Member
    points: Member
    scales: Member
    errors: Member
    se: Member
    loss_name: str

    @classmethod
    def store(cls, curve: ValidationCurve, packer: Packer) -> Self:
        validation = curve.validation
        return cls.of(
            validation,
            regression=packer.regression(curve.design),
            options=curve.options,
            criterion=validation.path.criterion,
            **packer.arrays(validation.path, "lams", "points", "scales"),
            **packer.arrays(validation, "errors", "se"),
        )

    def restore(self, reader: PageReader) -> SlowResult:
        design, criterion, count = reader.design(self.regression), self.criterion, self.options.count
        lams, m = reader.finite(self.lams, count), design.problem.m
        require((lams > 0).all() and criterion.is_convex, "a penalty path has no penalty")
        path = PenaltyPath(
            criterion, lams, reader.finite(self.points, count, m), reader.finite(self.scales, m)
        )
        validation = Validation(
            path, reader.floats(self.errors, count), reader.floats(self.se, count), self.loss_name
        )
        key = curve_request(design, criterion.q, criterion.standardize, self.options).key
        return SlowResult(key, ValidationCurve(design, self.options, validation))


class PowerMapRecord(PageRecord):
    id = "power_map"

    regression: RegressionRecord
    options: MapOptions
    criterion: Criterion
    errors: Member
    se: Member
    lams: Member
    loss_name: str

    @classmethod
    def store(cls, powers: PowerMapResult, packer: Packer) -> Self:
        arrays = packer.arrays(powers.map, "errors", "se", "lams")
        return cls.of(
            powers.map, regression=packer.regression(powers.design), options=powers.options, **arrays
        )

    def restore(self, reader: PageReader) -> SlowResult:
        design, criterion, options = reader.design(self.regression), self.criterion, self.options
        errors, se, lams = (
            reader.floats(each, options.steps, options.steps) for each in (self.errors, self.se, self.lams)
        )
        done = lams[np.isfinite(errors)]
        is_sound = len(done) > 0 and ((done > 0) & np.isfinite(done)).all() and criterion.is_convex
        require(is_sound, "the map of p and q has no sound cell")
        found = PowerMap(criterion, options.powers, options.powers, errors, se, lams, self.loss_name)
        return SlowResult(
            powers_request(design, criterion.standardize, options).key, PowerMapResult(design, options, found)
        )
