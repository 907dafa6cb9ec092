"""Other data under the same model: next month's file, the same file read another way, a retyped column."""

import functools
from dataclasses import replace
from pathlib import Path

import numpy as np

from ralg_gui.model.coding import can_give
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.spec import Factor, Spec, Term, default_spec
from ralg_gui.model.terms import spline_of
from ralg_gui.model.time_index import can_be_time
from ralg_gui.tables.errors import AmbiguousFile, TableError, quoted
from ralg_gui.tables.options import ImportOptions, Pasted
from ralg_gui.tables.reading import Imported, read_table
from ralg_gui.tables.table import Kind, Table
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.wording import listed

Source = Path | Pasted


def read_dataset(
    source: Source, chosen: ImportOptions, driver: Driver, precedent: ImportOptions | None = None
) -> Dataset:
    return Dataset.of(source, read_by_precedent(source, chosen, precedent, driver), chosen)


def read_by_precedent(
    source: Source,
    chosen: ImportOptions,
    precedent: ImportOptions | None,
    driver: Driver,
    max_rows: int | None = None,
) -> Imported:
    """What was found out about an earlier file settles a doubt, but never overrules this file's evidence."""
    while True:
        try:
            return read_table(source, chosen, driver, max_rows=max_rows)
        except AmbiguousFile as doubt:
            answer = getattr(precedent, doubt.option, None)
            if answer not in doubt.choices or getattr(chosen, doubt.option) is not None:
                raise
            chosen = replace(chosen, **{doubt.option: answer})


def standing_options(dataset: Dataset) -> ImportOptions:
    """For a file that takes this dataset's place: the user's choices, and the kinds of all its columns."""
    return replace(dataset.chosen, kinds=tuple((each.name, each.kind) for each in dataset.table.columns))


def choices_so_far(dataset: Dataset) -> ImportOptions:
    """What the user chose for this dataset, with the kinds that were changed after it was read."""
    found = dict(dataset.options.kinds) if dataset.options else {}
    changed = {
        each.name: each.kind for each in dataset.table.columns if each.kind is not found.get(each.name)
    }
    return replace(dataset.chosen, kinds=tuple((dict(dataset.chosen.kinds) | changed).items()))


def with_new_data(old: Regression, new: Dataset) -> Regression:
    """The very same model on other rows, none of them excluded. Without lags, it can do without its roles."""
    names, spec = set(new.table.names), old.spec
    if not spec.has_lags:
        time, group = (name if name in names else None for name in (spec.time, spec.group))
        spec = replace(spec, time=time, group=group)
    if lost := [quoted(name) for name in old.spec.columns if name not in spec.columns]:
        note = f"These data have no column {listed(lost)}, so the standard errors no longer allow for that."
        new = replace(new, notes=(note, *new.notes))
    if lacking := [quoted(name) for name in spec.columns if name not in names]:
        raise TableError(
            f"{new.name} has no column {listed(lacking)}, which the model uses. Its columns are "
            f"{listed([quoted(name) for name in new.table.names], most=12)}. "
            "Rename them in the file, or change the model first."
        )
    return Regression(_with_label_of(old.dataset, new), spec)


def with_new_reading(old: Regression, new: Dataset) -> Regression:
    """The same source read again. The model stays where it applies, and exclusions if the rows do."""
    before = old.dataset
    excluded = before.excluded if _has_same_rows(before.table, new.table) else frozenset()
    dataset = replace(_with_label_of(before, new), name=before.name, excluded=excluded)
    return Regression(dataset, _with_knots_for(dataset, before.table, spec_for(new.table, old.spec)))


def spec_for(table: Table, spec: Spec) -> Spec:
    """The model without what this table cannot give; the usual one if it cannot give the response."""
    kinds = {column.name: column.kind for column in table.columns}

    def applies(factor: Factor) -> bool:
        kind = kinds.get(factor.column, Kind.LABEL)
        return kind is not Kind.LABEL and can_give(kind, factor)

    if kinds.get(spec.response.column) is not Kind.NUMBER:
        return replace(default_spec(table, intercept=spec.intercept), criterion=spec.criterion)
    return replace(
        spec,
        terms=tuple(term for term in spec.terms if all(map(applies, term.factors))),
        weights=spec.weights if spec.weights and kinds.get(spec.weights) is Kind.NUMBER else None,
        bases=tuple((name, level) for name, level in spec.bases if kinds.get(name) is Kind.CATEGORY),
        time=spec.time if spec.time in kinds and spec.time and can_be_time(table[spec.time]) else None,
        group=spec.group if spec.group in kinds else None,
    )


def _with_knots_for(dataset: Dataset, before: Table, spec: Spec) -> Spec:
    """Knots that were placed among misread values, such as −999 for missing, are placed again."""

    @functools.cache
    def placed(factor: Factor) -> Factor:
        if not factor.knots:
            return factor
        old, new = (table[factor.column].values for table in (before, dataset.table))
        return factor if np.array_equal(old, new, equal_nan=True) else spline_of(dataset, factor, factor.df)

    try:
        return replace(spec, terms=tuple(Term(tuple(map(placed, term.factors))) for term in spec.terms))
    except Refusal:  # too few values are left, which the fit will say
        return spec


def _with_label_of(old: Dataset, new: Dataset) -> Dataset:
    return replace(new, label=old.label) if old.label is not None and old.label in new.table else new


def _has_same_rows(one: Table, other: Table) -> bool:
    """The file may have changed on disk, so every number that both readings have must agree."""
    if not np.array_equal(one.row_numbers, other.row_numbers):
        return False
    numbers = {column.name: column.values for column in one.columns if column.kind is Kind.NUMBER}
    gaps = (
        np.abs(column.values - numbers[column.name])
        for column in other.columns
        if column.kind is Kind.NUMBER and column.name in numbers
    )
    agreements = [not (gap > 0).any() for gap in gaps if not np.isnan(gap).all()]
    return bool(agreements) and all(agreements)
