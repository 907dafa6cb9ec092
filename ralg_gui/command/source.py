"""What the command's FILE stands for."""

from argparse import Namespace
from pathlib import Path

from ralg_gui.command.arguments import flag, given
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.document import Document
from ralg_gui.model.examples import example_named
from ralg_gui.tables.errors import AmbiguousFile
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Kind


def load(arguments: Namespace) -> Dataset | Document:
    """Bare data, or a document that brings its own model."""
    if (example := example_named(arguments.file)) is not None:
        return Document(example.load())
    path = Path(arguments.file)
    try:
        return Dataset.of(path, read_table(path, _import_options(arguments)))
    except AmbiguousFile as error:
        raise ValueError(
            f"{error} Add {flag(error.option)} with one of: {', '.join(map(str, error.choices))}."
        ) from error


def _import_options(arguments: Namespace) -> ImportOptions:
    for column, kind in arguments.type:
        if kind not in list(Kind):
            raise ValueError(f"The type of “{column}” must be one of {', '.join(Kind)}, not “{kind}”.")
    return ImportOptions(
        kinds=arguments.type, **given(arguments, ["sheet", "missing", *ImportOptions.parameters()])
    )
