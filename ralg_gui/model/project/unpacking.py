"""A file to a project, or to one clear sentence on why not. Nothing in the file is trusted."""

import struct
import tokenize
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

from pydantic import ValidationError

from ralg_gui.model.project import schema
from ralg_gui.model.project.archive import ArchiveReader
from ralg_gui.model.project.contents import Project, TooLarge, TooNew, require
from ralg_gui.model.project.stored_data import read_datasets, read_document
from ralg_gui.model.project.stored_pages import PageReader, manifest_with_features
from ralg_gui.model.project.stored_runs import DesignCache, read_runs
from solvers.driver import Driver
from solvers.inputs import Refusal

# What zipfile and numpy's header parser raise on bytes that they did not write.
_BROKEN_BYTES = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    tokenize.TokenError,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TypeError,
)
_MOST_FAULTS = 10_000  # more take too long to list
_UNKNOWN_FIELD = ("extra_forbidden", "unexpected_keyword_argument")


def unpack(path: Path, driver: Driver) -> Project:
    try:
        if path.exists() and not path.is_file():
            raise OSError("It is not a file")
        file = path.open("rb")
    except OSError as error:
        raise Refusal(f"Cannot read {path.name}: {error.strerror or error}.") from error
    try:
        with file, zipfile.ZipFile(file) as archive:
            return _project(ArchiveReader(archive, path.stat().st_size, driver), driver)
    except TooNew as error:
        raise Refusal(
            f"“{path.name}” seems to come from a newer version of ralg-gui: {error}. "
            "Update ralg-gui to open it."
        ) from error
    except TooLarge as error:
        raise Refusal(f"“{path.name}” is past the limits of a project: {error}.") from error
    except (ValueError, *_BROKEN_BYTES) as error:
        raise Refusal(
            f"“{path.name}” is damaged, or is no ralg-gui project ({_cause(error)}). "
            "Open a backup, or copy the file again from where it came."
        ) from error


def _project(archive: ArchiveReader, driver: Driver) -> Project:
    manifest = _manifest(archive.manifest())
    count = max(len(manifest.runs), 1)  # `current` may be −1: the last run or, without runs, none
    require(-count <= manifest.current < count, "the run on show is not among the runs")
    datasets = read_datasets(manifest, archive)
    designs = DesignCache()
    runs = read_runs(manifest.runs, datasets, designs, archive, driver)
    pages = PageReader(datasets, designs, archive, driver)
    document = replace(
        read_document(manifest.document, datasets),
        options=pages.restored(manifest.options),
        results=pages.restored(manifest.results),
    )
    view = manifest.view
    if manifest.version == 1:  # which names the page by its title
        view = replace(view, page=view.page.lower().replace(" ", "-"))
    return Project(document, runs, manifest.current, view)


def _manifest(text: bytes) -> schema.Manifest:
    version = schema.Heading.model_validate_json(text).version
    if version > schema.VERSION:
        raise TooNew(f"its format is version {version}, and this one reads up to {schema.VERSION}")
    try:
        return manifest_with_features().model_validate_json(text)
    except ValidationError as error:
        require(error.error_count() <= _MOST_FAULTS, f"its description has {error.error_count():,} faults")
        faults = error.errors(include_input=False)
        if all(fault["type"] in _UNKNOWN_FIELD for fault in faults):
            raise TooNew(f"it has the setting {str(faults[0]['loc'][-1])[:60]!r}") from error
        raise


def _cause(error: BaseException) -> str:
    text = str(error) or "it ends too soon"
    if isinstance(error, ValidationError):
        fault = error.errors(include_input=False)[0]
        text = ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"]]))
    return "".join(filter(str.isprintable, text[:200])).rstrip(".")
