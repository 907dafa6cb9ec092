"""Files as they come, and the roles of their columns, through the command."""

import json

import pytest

from ralg_gui.command.main import main
from tests.reported import BASE, REPORTED, assert_right, each_case


@pytest.fixture
def ralg(capsys):
    """The JSON, or the text of the refusal."""

    def run(*arguments):
        code = main(["fit", *map(str, arguments), "--json"])
        printed = capsys.readouterr()
        assert code in (0, 2), printed.err
        return printed.err if code else json.loads(printed.out)

    return run


@each_case
def test_a_reported_file_gives_its_right_result(ralg, case):
    arguments = [REPORTED / case.file]
    arguments += ["--y", case.y] if case.y else []
    arguments += [] if case.x is None else ["--x", *case.x]
    arguments += ["--lag", f"{case.lag}=1"] if case.lag else []
    if case.answer:
        flag = "--" + case.answer[0].replace("_", "-")
        assert f"Add {flag} with one of" in ralg(*arguments)
        arguments += [flag, case.answer[1]]
    result = ralg(*arguments)
    assert_right(case, result["response"], result["coef"], result["objective"], result["rows_used"])


def test_lags_stay_within_a_firm_unless_the_roles_are_undone(ralg):
    def summary(*roles):
        result = ralg("grunfeld", "--lag", "invest=1", *roles)
        return round(result["coef"][-1], 3), result["rows_used"], result["time"], result["group"]

    assert summary() == (0.724, 209, "year", "firm")
    assert summary("--time", "none") == (0.724, 209, None, "firm")
    assert (
        summary("--group", "none") == summary("--group", "NONE", "--time", "none") == (0.276, 219, None, None)
    )
    assert "rows 2 and 22 both have “1935”" in ralg(
        "grunfeld", "--lag", "invest=1", "--time", "year", "--group", "none"
    )


@pytest.mark.parametrize(
    ("name", "arguments", "roles"),
    [
        ("ar.csv", [], ("date", None)),
        ("cluster.csv", [], (None, None)),
        ("cluster.csv", ["--group", "School"], (None, "school")),
        ("panel-by-year.csv", ["--time", "year"], ("year", "firm")),
        ("panel-by-year.csv", ["--group", "firm"], ("year", "firm")),
        ("panel-by-year.csv", ["--group", "none"], (None, None)),
        ("years-down.csv", ["--time", "none"], (None, None)),
    ],
)
def test_roles_that_are_not_given_are_found(ralg, name, arguments, roles):
    result = ralg(REPORTED / name, *arguments)
    assert (result["time"], result["group"]) == roles


def test_a_role_that_cannot_be(ralg):
    assert "Time must be dates or numbers" in ralg(REPORTED / "cluster.csv", "--time", "school")
    assert "both the Time and the Group" in ralg("nile", "--time", "year", "--group", "year")
    assert "no column “when”" in ralg("nile", "--time", "when")


def test_formulas_with_no_value_are_never_passed_over(ralg):
    assert "“y” has formulas with no saved value" in ralg(REPORTED / "formula.xlsx")
    assert any("save it there" in note for note in ralg(REPORTED / "formula.xlsx", "--y", "z")["notes"])


def test_a_doubtful_code_matters_only_in_the_model(ralg):
    path = REPORTED / "sentinel.csv"
    assert "--missing=-9999" in ralg(path)
    assert ralg(path, "--missing=-9999")["rows_used"] == 22
    assert ralg(path, "--sentinels", "keep")["rows_used"] == ralg(path, "--x")["rows_used"] == 24


def test_other_options_of_the_reported_files(ralg):
    assert ralg(REPORTED / "data-prefix.dat", "--header-row", 3)["coef"] == pytest.approx(BASE["coef"])
    assert ralg(REPORTED / "greek-1253.csv", "--encoding", "cp1253")["response"] == "μισθός"
    assert ralg(REPORTED / "zip.csv", "--x", "zip")["terms"] == ["Intercept", "zip: 02134", "zip: 07310"]
    assert ralg(REPORTED / "hash-names.txt", "--y", "column 4")["response"] == "monthly average"
    assert any("flagged “p”" in note for note in ralg(REPORTED / "eurostat.tsv")["notes"])
