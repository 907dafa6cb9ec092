import os
import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import least_squares

from ralg_gui.command.main import main
from solvers.methods import METHODS
from tests.oracles import DATA, REFERENCE, reference_data
from tests.splines import ENGEL_SPLINE

INPUTS = DATA / "inputs"
ENGEL = DATA / "reference" / "engel.csv"


@pytest.mark.parametrize("path", sorted(INPUTS.glob("wages*")), ids=lambda path: path.name)
def test_every_saving_of_the_wages_gives_one_answer(fit, path):
    unit = 1000 if "grouped" in path.name else 1
    result = fit(path)
    assert result["coef"] == pytest.approx([-701 / 890 * unit, 175 / 89], rel=1e-9)
    assert result["objective"] == pytest.approx(15.82191011 * unit)
    assert (result["optimal"], result["rows_used"]) == (True, 10)
    assert result["rows_left_out"] == (2 if "labelled" in path.name else 0)


@pytest.mark.parametrize(
    ("name", "objective"),
    [
        ("timestamp", 188.4924046),
        ("huge-x", 17559.93265),
        ("tiny-y", 1.755993265e-08),
        ("dummy-trap", 90.64321563),
        ("lattice5000", 3345),
        ("const-y", 0),
        ("zeros", 424),
    ],
)
def test_awkward_numbers(fit, name, objective):
    result = fit(INPUTS / f"{name}.csv", "--y", "y")
    assert result["objective"] == pytest.approx(objective, rel=1e-9, abs=1e-20)
    assert result["optimal"]


def test_notes_name_what_the_numbers_cannot(fit):
    assert fit(INPUTS / "dummy-trap.csv", "--y", "y")["dropped"] == ["c"]
    assert "Pseudo-R¹ is undefined." in fit(INPUTS / "const-y.csv", "--y", "y")["notes"]
    left_out = fit(INPUTS / "missing-spellings.csv", "--x", "--y", "d")["left_out"]
    assert left_out == [{"row": 3, "reason": "“d” is unreadable: <0.05"}]


@pytest.mark.parametrize("method", sorted(METHODS.keys() - {"least-squares", "subgradient", "glad", "mm"}))
def test_every_exact_method_fits_engel(fit, method):
    result = fit(ENGEL, "--method", method)
    assert result["coef"] == pytest.approx([81.4822474, 0.56018055], rel=1e-7)
    assert result["optimal"]


@pytest.mark.parametrize("errors", ["nid", "iid", "ker"])
def test_quantile_and_errors_match_r(fit, errors):
    expected = REFERENCE["engel"]["fits"][0]
    result = fit(ENGEL, "--tau", expected["tau"], "--se", errors)
    assert result["coef"] == pytest.approx(expected["coef"])
    assert result["se"] == pytest.approx(expected["se"][errors]["values"], rel=1e-4)


def test_example_brings_its_own_model(fit):
    result = fit("grunfeld", "--ranges")
    expected = REFERENCE["grunfeld"]["fits"][0]
    assert result["objective"] == pytest.approx(expected["sum_abs_resid"])
    assert result["unique"] is False
    assert result["ranges"][0] == pytest.approx(expected["coef_range_over_optimal_set"][0])


def test_penalty_ignores_units_unless_told_not_to(fit):
    def objective(*arguments):
        return fit(*arguments, "--lam", 20)["objective"]

    assert objective(INPUTS / "huge-x.csv", "--y", "y") == pytest.approx(objective(ENGEL))
    assert objective(ENGEL, "--no-standardize") == pytest.approx(17559.9326 + 20 * 0.56018, rel=1e-5)


def test_lags_and_method_parameters(fit):
    result = fit(
        DATA / "reference" / "nile.csv", "--x", "--lag", "VOLUME=2", "--published", "--set", "maxitn=3"
    )
    assert result["terms"] == ["Intercept", "volume[t−1]", "volume[t−2]"]
    assert (result["rows_used"], result["iterations"], result["optimal"]) == (98, 3, False)


def test_text_has_the_protocol_the_verdict_and_the_table(capsys):
    assert main(["fit", str(ENGEL), "--protocol", "--se", "nid"]) == 0
    text = capsys.readouterr().out
    assert all(part in text for part in ("nfg", "Optimal. foodexp = 81.4822 + 0.560181 · income", "19.2507"))


@pytest.mark.parametrize(
    ("content", "arguments", "cause"),
    [
        ("", [], "empty"),
        (None, [], "data.csv"),
        ("x,y\n1,2\n2,3\n", ["--tau", "1.5"], "strictly between 0 and 1"),
        ("x,y\n1,2\n2,3\n", ["--p", "nan"], "from 1 to 2"),
        ("x,y\n1,2\n2,3\n", ["--p", "2", "--method", "nodal"], "p = 1"),
        ("x,y\n1,2\n2,3\n", ["--y", "z"], "The columns are x and y"),
        ("x,y\n1,2\n2,3\n", ["--method", "magic"], "invalid choice"),
        ("x,y\n1,2\n2,3\n", ["--method", "r-algorithm", "--set", "alpha=big"], "alpha must be"),
        ("x,y\n1,2\n2,3\n", ["--type", "x=colour"], "must be one of"),
        ("x;y\n1.234;2.500\n2.125;3.750\n", [], "--decimal"),
        ("a,b\nred,up\nred,down\nblue,up\n", [], "numbers"),
    ],
)
def test_refusal_is_one_line_with_the_cause(capsys, tmp_path, content, arguments, cause):
    if content is not None:
        (tmp_path / "data.csv").write_text(content)
    assert main(["fit", str(tmp_path / "data.csv"), *arguments]) == 2
    out, error = capsys.readouterr()
    assert out == "" and error.count("\n") == 1 and cause in error


def test_command_loads_no_qt():
    script = (
        "import sys, ralg_gui.command.main as m; m.main(['fit', 'wages']); sys.exit('PySide6' in sys.modules)"
    )
    finished = subprocess.run([sys.executable, "-c", script], cwd=DATA.parent.parent, capture_output=True)
    assert finished.returncode == 0 and b"Optimal" in finished.stdout


def started(*arguments, prelude="", **options):
    script = f"import sys; from ralg_gui.command.main import main; {prelude}sys.exit(main())"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(
        [sys.executable, "-c", script, *arguments], cwd=DATA.parents[1], **pipes | options
    )


def test_a_bug_is_not_blamed_on_the_input(capsys, monkeypatch):
    monkeypatch.setattr("solvers.solve", lambda *_, **__: np.ones(2) @ np.ones(3))
    assert main(["fit", "wages"]) == 1
    error = capsys.readouterr().err
    assert "matmul" in error and "This is a bug in ralg" in error


@pytest.mark.parametrize("argument", ["wages", "--help"])
def test_a_closed_pipe_is_quiet(argument):
    with started("fit", argument) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.skipif(sys.platform == "win32", reason="has no signals to send")
@pytest.mark.parametrize("seconds", [0.1, 1.5])
def test_ctrl_c_is_quiet_while_loading_and_while_fitting(seconds):
    press = f"import os, threading; threading.Timer({seconds}, os.kill, (os.getpid(), 2)).start(); "
    endless = ["--method", "subgradient", "--set", "maxitn=1000000000", "--set", "epsx=0"]
    with started("fit", "engel", *endless, prelude=press) as process:
        assert (process.communicate(timeout=120), process.returncode) == ((b"", b""), 130)


def test_redirected_output_keeps_signs_and_names_in_any_code_page(tmp_path):
    (tmp_path / "data.csv").write_text("стаж,дохід\n1,9\n2,7\n3,5\n4,1\n", encoding="utf-8")
    ansi = os.environ | {"PYTHONIOENCODING": "cp1252"}
    with started("fit", tmp_path / "data.csv", env=ansi) as process:
        assert "дохід = 11 − 2 · стаж" in process.communicate()[0].decode()
    with started("fit", tmp_path / "data.csv", "--y", "вік", env=ansi) as process:
        assert "“вік”" in process.communicate()[1].decode()


def test_mostly_zero_claims_get_their_scale_and_the_search_is_named(fit):
    result = fit(INPUTS / "mostly-zero-claims.csv", "--rho", "arctan")
    assert result["coef"] == pytest.approx([0, 0, 95], abs=1e-9)
    assert (result["optimal"], result["lower_bound"]) == (True, None)
    assert (
        result["notes"][0].startswith("Global minimum: every node searched.")
        and "87.47" in result["notes"][1]
    )


def test_a_nearly_dependent_column_is_named_and_nothing_is_proved(fit, tmp_path):
    year = np.arange(1980.0, 2021)
    table = np.c_[year[:, None] ** np.arange(1, 7), np.sin(year / 7)]
    np.savetxt(tmp_path / "years.csv", table, delimiter=",", header="t1,t2,t3,t4,t5,t6,y", comments="")
    result = fit(tmp_path / "years.csv")
    assert (result["optimal"], result["nearly_dependent"]) == (False, ["t6"])
    assert result["notes"][0].startswith("Not proved optimal") and "“t6”" in result["notes"][0]


def test_huber_is_proved_and_agrees_with_a_general_minimiser(fit):
    result = fit(ENGEL, "--loss", "huber", "--rho-scale", 50)
    X, y, _ = reference_data("engel")
    expected = least_squares(
        lambda a: y - a[0] - X @ a[1:], [0, 0], loss="huber", f_scale=1.345 * 50, ftol=1e-15, xtol=1e-15
    )
    assert result["optimal"] and result["objective"] == pytest.approx(expected.cost, rel=1e-9)
    assert result["coef"] == pytest.approx(expected.x, rel=1e-5)


def test_a_spline_is_that_of_r(fit):
    result = fit("engel", "--spline", "Income=4")
    assert result["coef"] == pytest.approx(ENGEL_SPLINE["coef"], rel=1e-9)
    assert result["terms"][:2] == ["Intercept", "spline(income, 4): 1"]


def test_a_spline_of_the_response_is_of_its_lags(fit):
    both = fit("nile", "--lag", "volume=2", "--spline", "volume=2")["terms"]
    assert both[1::2] == ["spline(volume[t−1], 2): 1", "spline(volume[t−2], 2): 1"]
    second = fit("nile", "--lag", "volume=2", "--spline", "volume[t-2]=2")["terms"]
    assert second[1:3] == ["volume[t−1]", "spline(volume[t−2], 2): 1"]


@pytest.mark.parametrize(
    ("spline", "cause"),
    [
        ("value=0", "whole number from 1 to 100"),
        ("value=2.5", "whole number from 1 to 100"),
        ("firm=3", "needs numbers or dates"),
        ("invest=3", "is the response"),
        ("year=20", "needs 21 different values"),
        ("worth=3", "no column “worth”"),
    ],
)
def test_a_spline_that_cannot_be_made_is_refused(capsys, spline, cause):
    assert main(["fit", "grunfeld", "--spline", spline]) == 2
    assert cause in capsys.readouterr().err
