import pytest

from solvers.driver import Driver
from solvers.experiments.r_algorithm import RAlgorithmTests
from solvers.experiments.r_algorithm_data import sample


def test_the_data_are_octaves():
    assert sample(1).X[:2, 0].tolist() == [7.719132304191589, 6.821535229682922]
    assert (sample(1).truth.sum(), sample(2).truth.sum()) == (1138, 5470)


def test_the_first_test_repeats_the_talks_table():
    findings = RAlgorithmTests("1").run()
    (table,), (chart,) = findings.tables, findings.charts
    rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    for row in rows:
        for count in "itn", "nfg", "na1", "na2":
            assert row[count] == pytest.approx(row[f"{count} published"], rel=0 if row["p"] == 1 else 0.02)
        assert row["f"] == pytest.approx(row["f published"], rel=1e-5, abs=1e-8)
    minima = [1138, 0, 7934, 0, 1137.99998766781, 0, 7933.78399023645, 0]
    assert [row["True minimum"] for row in rows] == pytest.approx(minima, rel=1e-9, abs=1e-12)
    assert len(chart.marks) == 6


def test_a_stopped_run_reports_no_unfinished_row():
    driver = Driver()
    driver.stop()
    assert RAlgorithmTests().run(driver).tables == ()
