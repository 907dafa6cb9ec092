from dataclasses import replace

import pytest

from ralg_gui.model.design import Regression
from ralg_gui.model.replacing import read_dataset, spec_for, standing_options, with_new_data, with_new_reading
from ralg_gui.model.spec import Factor, Spec, Term, Transform, default_spec
from ralg_gui.tables.editing import with_kind
from ralg_gui.tables.errors import AmbiguousFile
from ralg_gui.tables.options import ImportOptions, Pasted
from ralg_gui.tables.table import Kind
from solvers.driver import Driver
from tests.projects import harvest


def read(text, **options):
    return read_dataset(Pasted(text), ImportOptions(**options), Driver())


def next_month(old, text):
    return read_dataset(Pasted(text), standing_options(old), Driver(), old.options)


def test_last_months_file_settles_this_months_doubt():
    doubtful = "day,y\n01/02/2024,1\n01/03/2024,2\n"
    with pytest.raises(AmbiguousFile):
        read(doubtful)
    assert (
        next_month(read("day,y\n25/01/2024,1\n26/01/2024,2\n"), doubtful).table["day"].text(0) == "2024-02-01"
    )
    assert (
        next_month(read("day,y\n01/25/2024,1\n01/26/2024,2\n"), doubtful).table["day"].text(0) == "2024-01-02"
    )


def test_last_months_guesses_do_not_overrule_this_months_evidence():
    new = next_month(read("x;y\n1.5;2.5\n2.5;3\n"), "Report\n\nx;y\n1,5;1,250\n2,25;3\n")
    assert new.table["y"].values.tolist() == [1.25, 3]


def test_chosen_codes_and_changed_kinds_carry_over():
    old = read("g,x,y\n1,1,2\n2,-9,3\n", missing=("-9",))
    new = next_month(replace(old, table=with_kind(old.table, "g", Kind.CATEGORY)), "y,g,x\n5,1,-9\n6,3,4\n")
    assert (new.table["g"].levels, new.table["x"].text(0)) == (("1", "3"), "")


def test_exclusions_follow_only_the_same_rows():
    text = "x,y\n1,2\n2,-9\n3,5\n"
    dataset = replace(read(text), excluded=frozenset({0}))
    old = Regression(dataset, default_spec(dataset.table))
    assert with_new_reading(old, read(text, missing=("-9",))).dataset.excluded == {0}
    assert not with_new_reading(old, read("x,y\n3,5\n2,-9\n1,2\n")).dataset.excluded
    assert not with_new_reading(old, read(text, header_row=2)).dataset.excluded
    assert not with_new_data(old, read(text)).dataset.excluded


def test_a_model_keeps_what_still_applies():
    table = harvest().table
    terms = (Term.of("w", Transform.LOG), Term.of("w"), Term.of("soil"))
    spec = Spec(Factor("crop"), terms, weights="w", bases=(("soil", "sand"),))
    assert spec_for(table, spec) == spec
    assert spec_for(with_kind(table, "w", Kind.CATEGORY), spec) == replace(
        spec, terms=terms[1:], weights=None
    )
    assert spec_for(with_kind(table, "soil", Kind.LABEL), spec) == replace(spec, terms=terms[:2], bases=())
    assert spec_for(with_kind(table, "crop", Kind.LABEL), spec).response == Factor("w")


def test_only_lags_need_the_time_in_next_months_file():
    dataset, new = read("day,x,y\n2024-01-01,1,2\n2024-01-02,2,3\n2024-01-03,4,4\n"), read("x,y\n1,2\n3,5\n")
    spec = default_spec(dataset.table)
    assert (spec.time, with_new_data(Regression(dataset, spec), new).spec.time) == ("day", None)
    with pytest.raises(ValueError, match="no column “day”"):
        with_new_data(Regression(dataset, replace(spec, terms=(Term.of("y", lag=1),))), new)
