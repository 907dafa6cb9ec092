"""The command's options, applied to its data or document."""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from ralg_gui.command.arguments import CRITERION_OPTIONS, INFERENCE_OPTIONS, given
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.panel_data import identifies_rows
from ralg_gui.model.roles import Find, Role, find_roles
from ralg_gui.model.spec import POWERS, Factor, Spec, Term, column_named, default_spec
from ralg_gui.model.spline import MOST_DF
from ralg_gui.model.terms import can_spline, with_splines
from ralg_gui.tables.table import Table
from solvers.inputs import Refusal
from solvers.method import Method
from solvers.methods import method_named
from solvers.parameters import Parameter
from solvers.ralg.method import RAlgorithm
from solvers.wording import listed

_SWITCHES = {"true": True, "on": True, "false": False, "off": False}


def document_from_arguments(source: Dataset | Document, arguments: Namespace) -> Document:
    if isinstance(source, Dataset):
        document, dataset, spec = Document(), source, None
    elif source.regression is not None:
        document, dataset, spec = source, source.regression.dataset, source.regression.spec
    else:
        raise Refusal("This project minimises a function, so it has no data to fit.")
    inference = given(arguments, INFERENCE_OPTIONS) | ({"method": arguments.se} if arguments.se else {})
    spec = _spec(dataset.table, spec, arguments)
    for name, df in arguments.spline:
        spec = _with_spline(dataset, spec, name, df)
    return replace(
        document,
        subject=Regression(dataset, spec),
        method=_method(document.method, arguments),
        inference=replace(document.inference, **inference),
    )


def _spec(table: Table, saved: Spec | None, arguments: Namespace) -> Spec:
    response, weights = (name and _column(table, name) for name in (arguments.y, arguments.weights))
    predictors = (
        None if arguments.x is None else list(dict.fromkeys(_column(table, name) for name in arguments.x))
    )
    by_rows = (arguments.time or "").lower() == "rows" and arguments.time not in table
    time, group = None if by_rows else _role(table, arguments.time), _role(table, arguments.group)
    if saved is not None:
        time, group = _saved_roles(table, saved, time, group)
    # `saved` is the model that a project or an example came with, which the options change. A new response
    # starts a new model, which keeps only the old criterion, Time and Group.
    if saved is None or response not in (None, saved.response.column):
        spec = default_spec(
            table,
            response,
            predictors,
            intercept=not arguments.no_intercept,
            weights=weights,
            time=time,
            group=group,
        )
        spec = spec if saved is None else replace(spec, criterion=saved.criterion)
    else:
        roles = find_roles(table, saved.response.column, time, group)
        spec = replace(
            saved,
            terms=saved.terms if predictors is None else tuple(map(Term.of, predictors)),
            intercept=saved.intercept and not arguments.no_intercept,
            weights=weights or saved.weights,
            weights_are_counts=saved.weights_are_counts and weights in (None, saved.weights),
            time=roles.time,
            group=roles.group,
        )
    was_chosen = saved is not None and saved.group is not None and not saved.group_is_found
    spec = replace(spec, group_is_found=arguments.group is None and not was_chosen)
    if arguments.time is not None:
        spec = replace(spec, rows_are_series=by_rows)
    if arguments.weights_are is not None:
        if spec.weights is None:
            raise Refusal("--weights-are needs a column of weights. Add --weights.")
        spec = replace(spec, weights_are_counts=arguments.weights_are == "counts")
    criterion = given(arguments, CRITERION_OPTIONS)
    if arguments.no_standardize:
        criterion["standardize"] = False
    terms = dict.fromkeys([*spec.terms, *_lags(table, arguments.lag)])
    return replace(spec, terms=tuple(terms), criterion=replace(spec.criterion, **criterion))


def _lags(table: Table, pairs: list[tuple[str, str]]) -> list[Term]:
    terms = []
    for name, count in pairs:
        if not count.isdecimal() or not 0 < int(count) < len(table):
            raise Refusal(
                f"The lags of “{name}” must be a whole number from 1 to {len(table) - 1:,}, not “{count}”."
            )
        terms += [Term.of(_column(table, name), lag=lag) for lag in range(1, int(count) + 1)]
    return terms


def _with_spline(dataset: Dataset, spec: Spec, name: str, df: str) -> Spec:
    """The name is a column's, or that of one of the model's lags, such as y[t-1]."""
    table = dataset.table
    if not df.isdecimal() or not 0 < int(df) <= MOST_DF:
        raise Refusal(
            f"The degrees of freedom of “{name}” must be a whole number from 1 to {MOST_DF}, not “{df}”."
        )
    lags = {
        each.source.name.replace("−", "-"): each.straight
        for each in spec.predictors
        if each.lag and each.transform not in POWERS
    }
    factors = [lags.get(name.replace("−", "-")) or Factor(_column(table, name))]
    if factors == [spec.response.source]:  # which is a predictor only through its lags
        factors = [each for each in lags.values() if each.column == spec.response.column]
    if not factors:
        raise Refusal(f"“{name}” is the response, so only its lags can have splines. Add --lag.")
    if not all(can_spline(table, each) for each in factors):
        raise Refusal(f"A spline needs numbers or dates, and “{name}” holds neither.")
    return with_splines(spec, factors, dataset, int(df))


def _role(table: Table, name: str | None) -> Role:
    """The named column; None for "none"; or, if the option was not given, the request to find one."""
    if name is None:
        return Find.AUTOMATICALLY
    return None if name.lower() == "none" and name not in table else _column(table, name)


def _saved_roles(table: Table, saved: Spec, time: Role, group: Role) -> tuple[Role, Role]:
    """The Time and Group of a project or an example, except where --time or --group says otherwise."""
    if isinstance(time, Find):
        # `--group none` also drops a Time whose values repeat without the Group.
        drops_time = group is None and saved.time is not None and not identifies_rows(table[saved.time], None)
        time = None if drops_time else saved.time
    elif isinstance(group, Find) and not saved.group and time is not None:
        return time, group  # a new Time may need a Group, so one is looked for
    return time, (saved.group if isinstance(group, Find) else group)


def _column(table: Table, name: str) -> str:
    """Letter case does not matter, unless it is all that tells two columns apart. "column 3" is the third."""
    if name in table:
        return name
    wanted = name.strip().casefold()
    alike = [each for each in table.names if each.casefold() == wanted]
    alike = alike or [each for at, each in enumerate(table.names, 1) if wanted == f"column {at}"]
    return alike[0] if len(alike) == 1 else column_named(table, name).name


def _method(saved: Method, arguments: Namespace) -> Method:
    method = saved if arguments.method is None else method_named(arguments.method)
    if arguments.published:
        if arguments.method not in (None, RAlgorithm.name):
            raise Refusal("--published is for the r-algorithm only.")
        method = RAlgorithm.published()
    declared = method.parameters()
    for name, _ in arguments.set:
        if name not in declared:
            raise Refusal(
                f"{method.name} has no parameter “{name}”. It has {listed(list(declared), 20) or 'none'}."
            )
    return replace(method, **{name: _value(text, declared[name]) for name, text in arguments.set})


def _value(text: str, declared: Parameter) -> Any:
    """Text that cannot be parsed is returned as it is, so that validation reports the allowed values."""
    if declared.kind is bool:
        return _SWITCHES.get(text.lower(), text)
    try:
        return declared.kind(text)
    except ValueError:
        return text
