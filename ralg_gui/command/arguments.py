"""The command's options."""

import argparse
from collections.abc import Iterable
from typing import Any, NoReturn

from ralg_gui.model.examples import examples
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Kind
from solvers.criterion import Criterion
from solvers.inputs import Refusal
from solvers.methods import METHODS
from solvers.parameters import Settings
from solvers.statistics.inference import InferenceOptions

CRITERION_OPTIONS = ("p", "tau", "lam", "q", "loss", "rho", "rho_scale")
INFERENCE_OPTIONS = ("level", "replicates", "seed")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Refusal(message)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(arguments: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def parse(argv: list[str] | None) -> argparse.Namespace:
    parser = _Parser(prog="ralg", description="Robust regression, proved optimal.")
    fit = parser.add_subparsers(required=True, metavar="fit").add_parser(
        "fit", help="fit a table or a project", allow_abbrev=False
    )
    fit.add_argument(
        "file", metavar="FILE", help=f"a table, a project, or an example: {', '.join(examples())}"
    )
    fit.add_argument("--json", action="store_true", help="print the result as JSON")

    model = fit.add_argument_group("model")
    model.add_argument(
        "--y", metavar="COL", help="the response (default: one named y or the like, or the last numeric one)"
    )
    model.add_argument(
        "--x",
        metavar="COL",
        nargs="*",
        action="extend",
        help="predictors (default: the other numeric ones, but no identifiers)",
    )
    model.add_argument(
        "--lag", metavar="COL=K", type=_pair, action="append", default=[], help="add lags 1 to K of a column"
    )
    model.add_argument(
        "--spline",
        metavar="COL=DF",
        type=_pair,
        action="append",
        default=[],
        help="a natural cubic spline with DF coefficients, in place of the column's straight line",
    )
    model.add_argument(
        "--time",
        metavar="COL|rows|none",
        help="the column that orders the rows; errors allow for serial dependence (default: found)",
    )
    model.add_argument(
        "--group",
        metavar="COL|none",
        help="the column of rows that belong together; errors are clustered by it (default: found)",
    )
    model.add_argument("--weights", metavar="COL", help="the column of weights")
    model.add_argument(
        "--weights-are",
        choices=("relative", "counts"),
        help="relative, as in a survey (the default), or counts of identical observations",
    )
    model.add_argument("--no-intercept", action="store_true", help="fit no constant term")
    model.add_argument(
        "--no-standardize", action="store_true", help="penalise coefficients in the data's own units"
    )
    _declare(model, Criterion, CRITERION_OPTIONS)

    solver = fit.add_argument_group("solver")
    solver.add_argument("--method", metavar="M", choices=METHODS, help=", ".join(METHODS))
    solver.add_argument("--published", action="store_true", help="use the r-algorithm's published settings")
    solver.add_argument(
        "--set",
        metavar="NAME=VALUE",
        type=_pair,
        action="append",
        default=[],
        help="a parameter of the method",
    )
    solver.add_argument("--protocol", action="store_true", help="print the iteration protocol")

    statistics = fit.add_argument_group("statistics")
    statistics.add_argument(
        "--se", choices=InferenceOptions.parameters()["method"].choices, help="the standard errors"
    )
    statistics.add_argument(
        "--ranges", action="store_true", help="each coefficient's range over all optimal fits"
    )
    _declare(statistics, InferenceOptions, INFERENCE_OPTIONS)

    reading = fit.add_argument_group("reading the file")
    reading.add_argument("--sheet", help="the sheet of a workbook")
    reading.add_argument("--member", help="the file to read in a zip archive")
    _declare(reading, ImportOptions, ImportOptions.parameters())
    reading.add_argument(
        "--missing", metavar="CODE", action="append", help="a code for a missing value: --missing=-999"
    )
    reading.add_argument(
        "--type",
        metavar="COL=KIND",
        type=_pair,
        action="append",
        default=[],
        help=f"one of {', '.join(Kind)}",
    )
    return parser.parse_args(argv)


def _declare(group: argparse._ArgumentGroup, owner: type[Settings], names: Iterable[str]) -> None:
    for name in names:
        declared = owner.parameters()[name]
        group.add_argument(
            flag(name), type=declared.kind, choices=declared.choices, help=declared.help.replace("%", "%%")
        )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"“{text}” needs an equals sign")
    return name, value
