"""Lags, forecasts and folds by Time and Group, against pandas' calendars and joins."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ralg_gui.features.penalty.analysis import curve_request
from ralg_gui.features.predict.inputs import file_table, inputs_of
from ralg_gui.features.series.analysis import Horizon, forecast
from ralg_gui.features.windows.analysis import windows_request
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.document import Document, SlowResult
from ralg_gui.model.project import Project, read_project, write_project
from ralg_gui.model.replacing import spec_for
from ralg_gui.model.spec import Factor, Spec, Term
from ralg_gui.tables.editing import with_kind
from ralg_gui.tables.reading import Pasted, read_table
from ralg_gui.tables.table import Kind
from solvers.auto import Auto
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.statistics.refits import split_into_folds
from solvers.statistics.validation import ValidationOptions
from solvers.statistics.windows import Windows

LAG = Term.of("y", lag=1)
CALENDARS = {
    **{
        name: pd.date_range("2021-01-04", periods=45, freq=name)
        for name in ("D", "2D", "B", "W", "2W", "4W", "h", "15min")
    },
    **{
        name: pd.date_range("2021-01-04", periods=45, freq=name)
        for name in ("MS", "ME", "BME", "BMS", "QS", "QE", "YS", "YE")
    },
    "mid-month": pd.date_range("2021-01-01", periods=45, freq="MS") + pd.Timedelta(days=14),
    "closing time": pd.date_range("2021-01-04 16:00", periods=45, freq="B"),
    "Sunday to Thursday": pd.bdate_range("2021-01-03", periods=45, freq="C", weekmask="Sun Mon Tue Wed Thu"),
    "six days": pd.bdate_range("2021-01-04", periods=45, freq="C", weekmask="Mon Tue Wed Thu Fri Sat"),
    "years": pd.Index(range(1980, 2025)),
    "elections": pd.Index(range(1848, 2028, 4)),
}


def design(frame, *terms, time="t", group=None):
    source = Pasted(pd.DataFrame(frame).to_csv(index=False))
    dataset = Dataset.of(source, read_table(source))
    return build_design(
        Regression(dataset, Spec(Factor("y"), terms, time=time, group=group, criterion=Criterion(p=2)))
    )


def pairs(made):
    return sorted(zip(made.problem.X[:, 0].tolist(), made.problem.y.tolist(), strict=True))


@pytest.mark.parametrize("name", CALENDARS)
def test_lags_and_forecasts_keep_to_the_calendar(name):
    times = CALENDARS[name]
    kept = np.random.default_rng(0).permutation([k for k in range(40) if k not in (9, 22, 23)])
    made = design({"t": times[kept], "y": kept}, LAG)
    assert pairs(made) == [(k - 1, k) for k in sorted(kept) if k - 1 in kept]
    assert "missing" in made.row_mask.reason(int(np.flatnonzero(kept == 10)[0]))
    ahead = forecast(made, np.array([1.0, 1.0]), Horizon(5), Driver())
    assert ahead.values.tolist() == [40, 41, 42, 43, 44]
    texts = [ahead.times.text(k) for k in range(5)]
    assert list(map(type(times[0]), texts)) == list(times[40:])


@pytest.mark.parametrize("seed", range(5))
def test_lags_of_a_ragged_panel_agree_with_a_join(seed):
    random = np.random.default_rng(seed)
    full = pd.DataFrame([(g, t) for g in "abcdef" for t in range(2000, 2015)], columns=["g", "t"])
    frame = full.assign(y=random.permutation(len(full))).sample(frac=0.8, random_state=seed)
    for lag in (1, 3):
        joined = frame.merge(frame.assign(t=frame.t + lag), on=["g", "t"])
        assert pairs(design(frame, Term.of("y", lag=lag), group="g")) == sorted(
            zip(joined.y_y, joined.y_x, strict=True)
        )


def test_a_short_last_step_is_a_period():
    assert len(design({"t": [*range(0, 21, 2), 21], "y": range(12)}, LAG).rows) == 11


def test_members_may_have_their_own_weekday():
    frame = [
        (g, pd.Timestamp("2024-01-01") + pd.Timedelta(days=g + 7 * k), 10 * g + k)
        for g in range(5)
        for k in range(6)
    ]
    made = design(pd.DataFrame(frame, columns=["g", "t", "y"]), LAG, group="g")
    assert pairs(made) == [(10 * g + k, 10 * g + k + 1) for g in range(5) for k in range(5)]


def test_uneven_times_count_observations_and_say_so():
    times = pd.Timestamp("2024-01-01") + pd.to_timedelta(
        np.random.default_rng(0).integers(1, 10**6, 30).cumsum(), "s"
    )
    made = design({"t": times[::-1], "y": range(30)}, LAG)
    assert pairs(made) == [(k + 1, k) for k in range(29)] and "unevenly spaced" in made.notes[0]


def test_a_repeated_or_missing_time_gives_no_lag():
    made = design({"t": [1, 2, 3, 3, 4, 5, None, 6], "y": range(8)}, LAG)
    assert pairs(made) == [(0, 1), (1, 2), (1, 3), (4, 5), (5, 7)]
    assert made.row_mask.reason(6) == "y[t−1] needs “t”, which is missing"
    assert len(design({"t": [1, 2, 3, 3, 4, 5, None, 6], "y": range(8)}).rows) == 8


def test_a_group_alone_lags_by_its_own_rows():
    assert pairs(design({"g": list("abab"), "y": [1, 10, 2, 20]}, LAG, time=None, group="g")) == [
        (1, 2),
        (10, 20),
    ]


def test_a_forecast_keeps_what_is_fixed_in_its_group():
    frame = {"g": list("aaabbb"), "t": [1, 2, 3] * 2, "size": [1] * 3 + [5] * 3, "y": [1, 2, 3, 10, 20, 30]}
    made = design(frame, LAG, Term.of("size"), group="g")
    assert forecast(made, np.array([0.0, 1, 1]), Horizon(2), Driver(), member=4).values.tolist() == [35, 40]


def test_a_file_for_prediction_is_lagged_in_the_models_calendar():
    made = design({"g": list("aaabbb"), "t": [1, 2, 3] * 2, "y": range(6)}, LAG, group="g")
    new = read_table(Pasted("g,t,y\nb,8,80\na,9,9\na,7,7\nb,7,70\nb,10,100\n")).table
    [lags] = file_table(made, inputs_of(made, Driver()), new).columns
    np.testing.assert_array_equal(lags.values, [70, np.nan, np.nan, np.nan, np.nan])


def test_ordered_folds_never_see_the_future():
    random = np.random.default_rng(0)
    frame = pd.DataFrame([(g, t) for g in "abcd" for t in range(20)], columns=["g", "t"])
    frame = frame.assign(x=random.normal(size=80), y=random.normal(size=80))
    ordered, mixed = (
        design(each, Term.of("t"), Term.of("x"), group="g")
        for each in (frame, frame.sample(frac=1, random_state=0))
    )
    for fold in split_into_folds(mixed.problem, 4, 1, True, mixed.periods()):
        assert fold.training.X[:, 0].max() < mixed.problem.X[fold.held_out, 0].min()
        assert len(fold.held_out) == 16
    options = ValidationOptions(count=5, ordered=True)
    one, other = (
        curve_request(each, 2.0, True, options).work(Driver()).validation for each in (ordered, mixed)
    )
    assert one.errors == pytest.approx(other.errors, rel=1e-5)
    with pytest.raises(ValueError, match="31 periods, but there are 20"):
        curve_request(mixed, 2.0, True, replace(options, folds=30)).work(Driver())


def test_windows_within_groups_are_saved_as_they_were(tmp_path):
    frame = {
        "g": list("ab" * 5 + "bbc"),
        "t": [5, 7, 4, 6, 3, 5, 2, 4, 1, 3, 2, 1, 1],
        "y": np.arange(13) ** 2,
    }
    made = design(frame, Term.of("g"), group="g")
    request = windows_request(made, Windows(3, step=2), Auto())
    analysis = request.work(Driver())
    assert analysis.fits.points[:, 0] == pytest.approx(
        [np.mean(np.square(each)) for each in ([8, 6, 4], [4, 2, 0], [11, 10, 9], [9, 7, 5], [5, 3, 1])]
    )
    assert "1 of the “g” series are shorter" in analysis.finding.detail
    document = Document(
        Regression(made.dataset, made.spec), results={"windows": SlowResult(request.key, analysis)}
    )
    write_project(Project(document), tmp_path / "a.ralg")
    again = read_project(tmp_path / "a.ralg").document
    assert (
        again.results["windows"].key
        == windows_request(build_design(again.regression), Windows(3, step=2), Auto()).key
    )
    assert again.results["windows"].value.rows().tolist() == analysis.rows().tolist() == [8, 4, 11, 9, 5]


def test_years_stay_the_time_as_a_category():
    made = design({"t": [2003, 2001, 2002, 2005], "y": [3, 1, 2, 5]}, LAG)
    table = with_kind(made.dataset.table, "t", Kind.CATEGORY)
    again = build_design(Regression(replace(made.dataset, table=table), spec_for(table, made.spec)))
    assert pairs(again) == [(1, 2), (2, 3)]
    assert forecast(again, np.ones(2), Horizon(1), Driver()).times.text(0) == "2006"


@pytest.mark.parametrize("frequency", ["B", "MS"])
def test_summer_time_leaves_no_gap(frequency):
    times = pd.date_range("2021-03-01", periods=45, freq=frequency, tz="Europe/London")
    made = design({"t": times[:40], "y": range(40)}, LAG)
    assert len(made.rows) == 39
    ahead = forecast(made, np.ones(2), Horizon(5), Driver()).times
    assert [ahead.text(k) for k in range(5)] == [str(each.date()) for each in times[40:]]


def test_lags_by_rows_say_where_the_years_go_back():
    made = design({"year": [2001, 2002, 2002, 2001, 2002], "y": range(5)}, LAG, time=None)
    assert "“year” skips or goes back in 1 place, first at row 5" in made.notes[0]


@pytest.mark.parametrize(("own", "other"), [("{} kg", "{} lb"), ("{} °C", "{} °F"), ("${}", "€{}")])
def test_a_file_for_prediction_must_be_in_the_models_unit(own, other):
    def rows(form):
        return {"x": [form.format(k + 0.5) for k in range(4)], "y": range(4)}

    made = design(rows(own), Term.of("x"), time=None)
    with pytest.raises(ValueError, match="in the file, but in"):
        file_table(made, inputs_of(made, Driver()), design(rows(other), time=None).dataset.table)
