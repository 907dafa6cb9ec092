"""Errors and tests on the bundled data, against R's quantreg 5.94 and clubSandwich's CR2."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ralg_gui.command.main import main
from tests.dependent_files import chicks, write_series
from tests.oracles import DATA


def slopes(result, key, *names):
    return [result[key][result["terms"].index(name)] for name in names]


def test_clustered_least_squares_agrees_with_cr2_and_its_joint_test(fit):
    result = fit("spending", "--p", 2)
    assert result["se"] == pytest.approx([132.65, 0.77534, 3.8286, 54.652, 145.20, 51.757, 212.55], rel=0.015)
    assert slopes(result, "p_values", "age", "health: poor") == pytest.approx([0.01249, 0.08491], rel=0.06)
    assert result["tests"] == [{"term": "health", "df": 3, "p_value": pytest.approx(0.05185, rel=0.12)}]


@pytest.mark.parametrize(
    ("example", "expected"),
    [  # boot.rq: clustered, and of pairs
        ("spending", [19.64, 0.1013, 0.5096, 9.366, 31.01, 8.831, 162.7]),
        ("visits", [0.3718, 0.002318, 0.01099, 0.1984, 0.4863, 0.2063, 0.9765, 0.01726]),
    ],
)
def test_the_bootstrap_is_near_rs_on_groups_and_on_ties(fit, example, expected):
    assert fit(example, "--replicates", 1000)["se"] == pytest.approx(expected, rel=0.25)


def test_a_joint_test_by_nid_is_rs_anova(fit):
    tests = {each["term"]: each for each in fit("survey", "--se", "nid")["tests"]}
    # The fit is not unique, so R's F of 9.597 is only nearly met.
    assert stats.f.isf(tests["region"]["p_value"], tests["region"]["df"], 2990) == pytest.approx(
        9.597, rel=0.06
    )
    assert tests["spline(experience, 3)"]["p_value"] < 1e-20


def test_the_groups_own_effects_get_no_clustered_error_or_test(fit):
    result = fit("grunfeld", "--p", 2)
    assert [name for name, se in zip(result["terms"], result["se"], strict=True) if se] == [
        "value",
        "capital",
    ]
    assert result["se"][1:3] == pytest.approx([0.02063, 0.08269], rel=0.15)
    assert result["tests"] == [] and "Wide intervals for “value” and “capital”" in " ".join(result["notes"])
    assert [each["term"] for each in fit("grunfeld", "--group", "none")["tests"]] == ["firm"]


def test_a_found_group_clusters_only_from_ten_levels_and_a_chosen_one_gets_a_caution(fit, tmp_path):
    path = chicks(tmp_path, count=8)
    found, chosen = (" ".join(fit(path, *more)["notes"]) for more in ([], ["--group", "Chick"]))
    assert "serial dependence along “Time”" in found and "clustered" not in found
    assert "clustered by “Chick” (8 groups)" in chosen and "may be too short with fewer than 10" in chosen


@pytest.mark.parametrize("order", [("Diet", "Chick"), ("Chick", "Diet")])
def test_a_diet_beside_its_chicks_is_not_identified(fit, tmp_path, capsys, order):
    model = [str(chicks(tmp_path)), "--x", "Time", *order, "--group", "none"]
    result, diets = fit(*model), ["Diet: b", "Diet: c"]
    assert set(diets) <= set(result["unidentified"]) and "Time" not in result["unidentified"]
    assert slopes(result, "p_values", *diets) == [None, None] and not any(slopes(result, "coef", *diets))
    assert "Diet" not in [each["term"] for each in result["tests"]]
    assert slopes(fit(*model, "--ranges"), "ranges", *diets) == [[None, None]] * 2
    main(["fit", *model])
    assert [
        line.split()[2:] for line in capsys.readouterr().out.splitlines() if line.startswith("Diet: ")
    ] == [["not", "identified"]] * 2


def test_a_group_that_misses_the_clusters_is_advised_against(fit, tmp_path):
    path = chicks(tmp_path, time="dose")
    wrong, right = (fit(path, "--x", "Diet", "dose", "--group", each)["notes"] for each in ("dose", "Chick"))
    assert "cluster by “Chick” more than by “dose”" in wrong[0] and "cluster by" not in right[0]


def test_a_time_that_is_read_as_a_category_keeps_its_role_and_its_group(fit):
    result = fit("grunfeld", "--y", "value", "--x", "capital")
    typed = fit(DATA / "reference" / "grunfeld.csv", "--y", "value", "--type", "year=category")
    assert (typed["time"], typed["group"]) == (result["time"], result["group"]) == ("year", "firm")


def test_another_series_is_no_group_and_a_repeated_month_no_time(fit, tmp_path):
    frame = pd.read_csv(write_series(tmp_path))
    frame["deaths"] = np.random.default_rng(0).poisson(np.exp(2 + 0.3 * (frame["y"] - frame["x"])))
    frame["month"] = np.arange(400) // 80
    frame.to_csv(path := tmp_path / "more.csv", index=False)
    assert "Allow for streaks with --time rows." in fit(path, "--x", "x")["notes"]


def test_streaks_are_reported_and_the_option_allows_for_them(fit, tmp_path):
    plain, serial = (fit(write_series(tmp_path), *more) for more in ([], ["--time", "rows"]))
    assert "Allow for streaks with --time rows." in plain["notes"] and "streaks" not in " ".join(
        serial["notes"]
    )
    assert serial["se"][1] > 1.4 * plain["se"][1]


def test_counts_shrink_the_errors_and_relative_weights_do_not(fit, tmp_path):
    x, y = np.random.default_rng(0).standard_normal((2, 400))
    pd.DataFrame({"x": x, "w": 9, "y": y}).to_csv(path := tmp_path / "counts.csv", index=False)
    relative, counts = (
        fit(path, "--weights", "w", "--p", 2, "--weights-are", each)["se"] for each in ("relative", "counts")
    )
    assert relative == pytest.approx(fit(path, "--x", "x", "--p", 2)["se"])
    assert counts == pytest.approx(np.array(relative) / 3, rel=0.02)
