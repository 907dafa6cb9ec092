"""What the features keep in a project: their pages' options and slow results.

No list names them. Each feature's `analysis.py` and `stored.py`, which load no Qt, are imported, and whatever
in them extends `PageOptions` or `PageRecord` gets a field in the manifest.
"""

import functools
import importlib.util
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import numpy as np
from pydantic import create_model

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Design
from ralg_gui.model.document import PageOptions
from ralg_gui.model.project.archive import ArchiveReader
from ralg_gui.model.project.contents import require
from ralg_gui.model.project.schema import Manifest, Record, RegressionRecord
from ralg_gui.model.project.stored_data import read_regression
from ralg_gui.model.project.stored_runs import DesignCache
from solvers.arrays import Floats
from solvers.driver import Driver
lazy from ralg_gui.model.project.packing import Packer

_FEATURES = Path(__file__).parents[2] / "features"


class PageRecord(Record):
    """The stored form of a slow result, or of options that hold more than plain values."""

    section: ClassVar[Literal["options", "results"]] = "results"
    id: ClassVar[str]  # the options' id, or the request's `kept_as`

    @classmethod
    def store(cls, value: Any, packer: Packer) -> Self:
        raise NotImplementedError

    def restore(self, reader: PageReader) -> Any:
        """The options; or a `SlowResult`, with the key that its page will ask for if nothing has changed.

        Check all that the page assumes, since nothing in a file is trusted.
        """
        raise NotImplementedError


@dataclass(frozen=True)
class PageReader:
    datasets: Sequence[Dataset]
    designs: DesignCache
    archive: ArchiveReader
    driver: Driver

    def design(self, record: RegressionRecord) -> Design:
        self.driver.check()
        return self.designs.of(read_regression(record, self.datasets))

    def floats(self, member: str, *shape: int | None) -> Floats:
        return self.archive.array(member, np.float64, *shape)

    def finite(self, member: str, *shape: int) -> Floats:
        values = self.floats(member, *shape)
        require(np.isfinite(values).all(), f"{member} holds a value that is no number")
        return values

    def restored(self, section: Record | None) -> dict[str, Any]:
        """By id, all that the manifest's `options` or `results` hold."""
        stored = {id: each for id, each in section or () if each is not None}
        return {
            id: each.restore(self) if isinstance(each, PageRecord) else each for id, each in stored.items()
        }


@functools.cache
def stored_types(section: str) -> dict[str, Any]:
    """By id, the type of each field of the manifest's "options" or "results"."""
    for path in [*sorted(_FEATURES.glob("*/analysis.py")), *sorted(_FEATURES.glob("*/stored.py"))]:
        importlib.import_module(f"ralg_gui.features.{path.parent.name}.{path.stem}")
    plain = {each.id: each for each in PageOptions.__subclasses__() if section == "options"}
    records = {each.id: each for each in PageRecord.__subclasses__() if each.section == section}
    return dict(sorted((plain | records).items()))


@functools.cache
def manifest_with_features() -> type[Manifest]:
    """`Manifest`, with the features' fields."""
    sections: dict[str, Any] = {}
    for name in "options", "results":
        fields: dict[str, Any] = {id: (kind | None, None) for id, kind in stored_types(name).items()}
        sections[name] = create_model(name.title(), __base__=Record, **fields) | None, None
    return create_model("ManifestWithFeatures", __base__=Manifest, **sections)
