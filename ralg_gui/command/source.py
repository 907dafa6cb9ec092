"""What the command's FILE stands for."""

from argparse import Namespace
from pathlib import Path

from ralg_gui.command.arguments import flag, given
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.document import Document
from ralg_gui.model.examples import example_named
from ralg_gui.model.project import is_project, read_project
from ralg_gui.model.replacing import read_dataset
from ralg_gui.tables.errors import AmbiguousFile
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Kind
from solvers.driver import Driver
from solvers.errors import Refusal


def load(arguments: Namespace) -> Dataset | Document:
    """Bare data, or a document that brings its own model."""
    if (example := example_named(arguments.file)) is not None:
        return Document(example.load())
    path, options = Path(arguments.file), _import_options(arguments)
    if is_project(path):
        if options != ImportOptions():
            raise Refusal("A project holds its data as they were read, so it takes no options for reading.")
        return read_project(path).document
    try:
        return read_dataset(path, options, Driver())
    except AmbiguousFile as error:
        choices = ", ".join(map(str, error.choices))
        instead = f" Or add {flag(error.instead[0])}={error.instead[1]}." if error.instead else ""
        raise Refusal(f"{error} Add {flag(error.option)} with one of: {choices}.{instead}") from error


def _import_options(arguments: Namespace) -> ImportOptions:
    for column, kind in arguments.type:
        if kind not in list(Kind):
            raise Refusal(f"The type of “{column}” must be one of {', '.join(Kind)}, not “{kind}”.")
    return ImportOptions(
        kinds=arguments.type, **given(arguments, ["sheet", "member", "missing", *ImportOptions.parameters()])
    )
