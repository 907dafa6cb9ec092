"""Typed files, archives, and the formats that are refused by name."""

import bz2
import datetime
import gzip
import io
import lzma
import pickle
import sqlite3
import sys
import tarfile
import zipfile

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import scipy.io
from PIL import Image

from ralg_gui.tables import archives
from ralg_gui.tables.editing import with_cell
from ralg_gui.tables.errors import AmbiguousFile, TableError
from ralg_gui.tables.options import ENCODINGS, ImportOptions
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Kind
from tests.reported import REPORTED

CSV = b"x,y\n1.5,10\n2.5,30\n4,20\n"
SURVEY = pd.DataFrame(
    {
        "dose": [3.0, 1.0, 2.0, 1.0, None, 3.0],
        "age": [31.0, 45.0, 99.0, 28.0, 52.0, -9999.0],
        "land": ["NA", "de", "DE", "NA", "de", "DE"],
        "seen": [datetime.date(1955, 3, day) for day in range(1, 7)],
    }
)
LABELS = {"dose": {1: "low", 2: "medium", 3: "high"}, "age": {99: "refused"}}


def cells(column):
    return [column.text(row) for row in range(len(column.values))]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def read(tmp_path, content, **options):
    (tmp_path / "file").write_bytes(content)
    return read_table(tmp_path / "file", ImportOptions(**options))


@pytest.mark.parametrize(
    ("writer", "options"), [("dta", {}), ("dta", {"version": 10}), ("sav", {}), ("sav", {"compress": True})]
)
def test_a_typed_file_is_taken_at_its_word(tmp_path, writer, options):
    write = getattr(pyreadstat, f"write_{writer}")
    frame = SURVEY.astype({"dose": object, "age": int}).assign(
        dose=pd.Series([3, 1, 2, 1, None, 3], dtype=object)
    )
    write(
        frame,
        tmp_path / "file",
        column_labels={"dose": "Dose given"},
        variable_value_labels=LABELS,
        **options,
    )
    table, found, notes, _ = read_table(tmp_path / "file")
    assert (table["dose"].levels, table["dose"].description) == (("low", "medium", "high"), "Dose given")
    assert cells(table["dose"]) == ["high", "low", "medium", "low", "", "high"]
    assert table["age"].values.tolist() == SURVEY.age.tolist() and "99 = refused" in notes[0]
    assert cells(table["land"]) == SURVEY.land.tolist()
    assert (table["seen"].kind, table["seen"].text(0)) == (Kind.DATE, "1955-03-01")
    assert cells(read_table(tmp_path / "file", found).table["dose"]) == cells(table["dose"])
    assert with_cell(table, 0, "dose", "extra")["dose"].levels == ("low", "medium", "high", "extra")
    other = read_table(
        tmp_path / "file", ImportOptions(kinds=(("dose", "number"),), missing=("-9999",)), max_rows=6
    ).table
    assert (other["dose"].text(0), other["age"].text(5)) == ("3", "")


def test_declared_missing_values_have_a_way_back(tmp_path):
    pyreadstat.write_sav(SURVEY, tmp_path / "file", missing_ranges={"age": [99, {"lo": -9999, "hi": -1}]})
    table, _, notes, _ = read_table(tmp_path / "file")
    assert cells(table["age"]) == ["31", "45", "", "28", "52", ""] and "declared missing" in notes[0]
    assert read_table(tmp_path / "file", ImportOptions(sentinels="keep")).table["age"].text(2) == "99"


def test_statas_own_missing_values_and_months(tmp_path):
    frame = pd.DataFrame({"n": pd.Series([1, "a", 3], dtype=object), "month": [0, 1, 769]})
    pyreadstat.write_dta(
        frame, tmp_path / "file", missing_user_values={"n": ["a"]}, variable_format={"month": "%tm"}
    )
    table = read_table(tmp_path / "file").table
    assert (cells(table["n"]), cells(table["month"])) == (
        ["1", "", "3"],
        ["1960-01-01", "1960-02-01", "2024-02-01"],
    )


@pytest.mark.parametrize("writer", ["xport", "por"])
def test_transport_files(tmp_path, writer):
    getattr(pyreadstat, f"write_{writer}")(
        SURVEY[["age", "land"]], tmp_path / "file", column_labels=["Age in years", "Land"]
    )
    age, land = read_table(tmp_path / "file").table.columns
    assert (age.values.tolist(), age.description, cells(land)) == (
        SURVEY.age.tolist(),
        "Age in years",
        SURVEY.land.tolist(),
    )


def test_a_damaged_typed_file_is_named(tmp_path):
    with pytest.raises(TableError, match="cannot be read as a Stata file: it is damaged"):
        read(tmp_path, (REPORTED / "base.dta").read_bytes()[:500])


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CSV),
        zipped(
            {
                "data/table.csv": CSV,
                "README.txt": "Ask us.",
                "__MACOSX/data/._table.csv": "\0",
                "logo.png": "",
            }
        ),
        zipped({"table.csv.gz": gzip.compress(CSV)}),
        CSV + b"\0" * 300_000,
        CSV.decode().encode("utf-16") + b"\0" * 11,
    ],
    ids=["gzip", "zip", "nested", "padded", "padded UTF-16"],
)
def test_packed_and_padded_text(tmp_path, content):
    assert read(tmp_path, content).table["y"].values.tolist() == [10, 30, 20]


@pytest.mark.parametrize("name", ["base.dta", "hiddencol.xlsx"])
def test_any_format_may_be_packed(tmp_path, name):
    content = (REPORTED / name).read_bytes()
    assert [
        len(read(tmp_path, each).table) for each in (gzip.compress(content), zipped({name: content}))
    ] == [24, 24]


def test_several_tables_in_a_zip_are_a_question(tmp_path):
    content = zipped({"a.csv": CSV, "b.csv": CSV.replace(b"y", b"z")})
    with pytest.raises(AmbiguousFile) as raised:
        read(tmp_path, content)
    assert (raised.value.option, raised.value.choices) == ("member", ("a.csv", "b.csv"))
    assert read(tmp_path, content, member="b.csv").table.names == ["x", "z"]


def written(write):
    content = io.BytesIO()
    write(content)
    return content.getvalue()


def tarred(file):
    with tarfile.open(fileobj=file, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.csv"))


def database(file):
    connection = sqlite3.connect(":memory:")
    connection.execute("create table t (x)")
    file.write(connection.serialize())
    connection.close()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (bz2.compress(CSV), "bzip2"),
        (lzma.compress(CSV), "xz"),
        (gzip.compress(written(tarred)), "tar archive"),
        (gzip.compress(b"X\n\0\0\0\x03\0\x04"), "R data file"),
        (str(list(range(3000))).encode(), "JSON"),
        (b"PAR1\x15\x04", "Parquet"),
        (pickle.dumps([1, 2]), "pickle"),
        (written(database), "SQLite"),
        (written(lambda file: np.save(file, [1.0])), "NumPy"),
        (written(lambda file: np.savez(file, x=[1.0])), "NumPy"),
        (written(lambda file: scipy.io.savemat(file, {"x": 1.0})), "MATLAB"),
        (written(lambda file: Image.new("L", (2, 2)).save(file, "png")), "picture"),
        (zipped({"word/document.xml": "<w/>"}), "Word"),
        (CSV.decode().encode("utf-32"), "UTF-32"),
        (gzip.compress(CSV)[:-9], "gzip file is damaged"),
        (zipped({}), "empty"),
        (gzip.compress(gzip.compress(gzip.compress(CSV))), "too many archives"),
        (gzip.compress(CSV * 10**5), "unpacks to more"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_refused_by_name(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 10**6)
    with pytest.raises(TableError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_listed_encoding_can_be_chosen(tmp_path, encoding):
    name = "".join(letter for letter in "éłжλğשعėđก体體" if letter.encode(encoding, "ignore"))
    assert name and read(
        tmp_path, CSV.decode().replace("y", name).encode(encoding), encoding=encoding
    ).table.names == ["x", name]


@pytest.mark.parametrize("name", ["hiddencol.xlsx", "base.dta"])
def test_a_readers_own_failure_is_not_blamed_on_the_file(tmp_path, monkeypatch, name):
    for library in ("python_calamine", "pyreadstat"):
        (tmp_path / f"{library}.py").write_text("raise ImportError('its library is broken')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(TableError, match=r"its library is broken.*no fault of the file"):
        read_table(REPORTED / name)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    with pytest.raises(TableError, match="no fault of the file"):
        read_table(REPORTED / name)


@pytest.mark.parametrize(("writer", "display"), [("sav", "TIME8"), ("xport", "TIME8")])
def test_a_duration_does_not_wrap_at_midnight(tmp_path, writer, display):
    frame = pd.DataFrame({"took": [3600.0, 133_200.0]})
    getattr(pyreadstat, f"write_{writer}")(frame, tmp_path / "file", variable_format={"took": display})
    took = read_table(tmp_path / "file").table["took"]
    assert (took.values.tolist(), took.unit) == ([3600, 133_200], "s")


def test_codes_of_nines_in_a_typed_file_are_missing_on_request(tmp_path):
    pyreadstat.write_dta(SURVEY, tmp_path / "file")
    assert read_table(tmp_path / "file", ImportOptions(sentinels="missing")).table["age"].text(5) == ""
