"""The windows' fits in a project."""

from typing import Self

import numpy as np
from pydantic import FiniteFloat

from ralg_gui.features.windows.analysis import WindowResult, windows_key
from ralg_gui.model.document import SlowResult
from ralg_gui.model.project.contents import require
from ralg_gui.model.project.packing import Packer, method_record
from ralg_gui.model.project.schema import Count, Member, MethodRecord, RegressionRecord
from ralg_gui.model.project.stored_data import read_method
from ralg_gui.model.project.stored_pages import PageReader, PageRecord
from solvers.statistics.windows import WindowFits, Windows


class WindowsRecord(PageRecord):
    id = "windows"

    regression: RegressionRecord
    windows: Windows
    method: MethodRecord
    points: Member
    objectives: Member
    proved: Member
    optimal: Member
    seconds: FiniteFloat
    warm_up: tuple[Count, FiniteFloat]

    @classmethod
    def store(cls, result: WindowResult, packer: Packer) -> Self:
        return cls.of(
            result.fits,
            regression=packer.regression(result.design),
            windows=result.windows,
            method=method_record(result.method),
            **packer.arrays(result.fits, "points", "objectives", "proved", "optimal"),
        )

    def restore(self, reader: PageReader) -> SlowResult:
        design, method = reader.design(self.regression), read_method(self.method)
        planned, objectives = (
            self.windows.starts(design.group_sizes, design.problem.m),
            reader.floats(self.objectives, None),
        )
        count = len(objectives)
        require(0 < count <= len(planned), "the windows do not match their model")
        fits = WindowFits(
            self.windows.size,
            len(planned),
            planned[:count],
            reader.floats(self.points, count, design.problem.m),
            objectives,
            reader.archive.array(self.proved, np.bool_, count),
            reader.archive.array(self.optimal, np.bool_, count),
            self.seconds,
            self.warm_up,
        )
        return SlowResult(
            windows_key(design, self.windows, method), WindowResult(design, self.windows, method, fits)
        )
