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
from ralg_gui.model.spec import Spec, Term, column_named, default_spec
from ralg_gui.tables.table import Table
from solvers.inputs import Refusal
from solvers.method import Method
from solvers.methods import method_named
from solvers.parameters import Parameter
from solvers.ralg.method import RAlgorithm
from solvers.wording import listed

_SWITCHES = {"true": True, "on": True, "false": False, "off": False}


def requested(source: Dataset | Document, arguments: Namespace) -> Document:
    if isinstance(source, Dataset):
        document, dataset, spec = Document(), source, None
    elif source.regression is not None:
        document, dataset, spec = source, source.regression.dataset, source.regression.spec
    else:
        raise Refusal("This project minimises a function, so it has no data to fit.")
    inference = given(arguments, INFERENCE_OPTIONS) | ({"method": arguments.se} if arguments.se else {})
    return replace(
        document,
        subject=Regression(dataset, _spec(dataset.table, spec, arguments)),
        method=_method(document.method, arguments),
        inference=replace(document.inference, **inference),
    )


def _spec(table: Table, own: Spec | None, arguments: Namespace) -> Spec:
    response, weights = (name and _column(table, name) for name in (arguments.y, arguments.weights))
    predictors = (
        None if arguments.x is None else list(dict.fromkeys(_column(table, name) for name in arguments.x))
    )
    time, group = (_role(table, name) for name in (arguments.time, arguments.group))
    if own is not None:
        time, group = _own_roles(table, own, time, group)
    # `own` is the model that a project or an example came with, which the options change. A new response
    # starts a new model, which keeps only the old criterion, Time and Group.
    if own is None or response not in (None, own.response.column):
        spec = default_spec(
            table,
            response,
            predictors,
            intercept=not arguments.no_intercept,
            weights=weights,
            time=time,
            group=group,
        )
        spec = spec if own is None else replace(spec, criterion=own.criterion)
    else:
        roles = find_roles(table, own.response.column, time, group)
        spec = replace(
            own,
            terms=own.terms if predictors is None else tuple(map(Term.of, predictors)),
            intercept=own.intercept and not arguments.no_intercept,
            weights=weights or own.weights,
            time=roles.time,
            group=roles.group,
        )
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


def _role(table: Table, name: str | None) -> Role:
    if name is None:
        return Find.IT
    return None if name.lower() == "none" and name not in table else _column(table, name)


def _own_roles(table: Table, own: Spec, time: Role, group: Role) -> tuple[Role, Role]:
    """A project or an example keeps its roles. Its Time goes with a Group that it needed."""
    if isinstance(time, Find):
        # --time was not given. `--group none` drops the Time too, if times repeat without the Group.
        needs_group = group is None and own.time is not None and not identifies_rows(table[own.time], None)
        return None if needs_group else own.time, own.group if isinstance(group, Find) else group
    # Without --group the old Group stays. If there was none, one is looked for, except after `--time none`.
    return time, own.group if isinstance(group, Find) and (own.group or time is None) else group


def _column(table: Table, name: str) -> str:
    """Letter case does not matter, unless it is all that tells two columns apart. "column 3" is the third."""
    if name in table:
        return name
    wanted = name.strip().casefold()
    alike = [each for each in table.names if each.casefold() == wanted]
    alike = alike or [each for at, each in enumerate(table.names, 1) if wanted == f"column {at}"]
    return alike[0] if len(alike) == 1 else column_named(table, name).name


def _method(own: Method, arguments: Namespace) -> Method:
    method = own if arguments.method is None else method_named(arguments.method)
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
    """Text that is no value of the kind is passed on, for the declaration to refuse with its range."""
    if declared.kind is bool:
        return _SWITCHES.get(text.lower(), text)
    try:
        return declared.kind(text)
    except ValueError:
        return text
