import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import solvers

X, Y = [[1.0], [2.0], [4.0]], [1.0, 3.0, 2.0]
DAYS = ["2024-01-01", "NaT", "2024-01-05"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": [[1], [np.nan], [3]]}, r"X\[1, 0\] is nan"),
        ({"y": [1, 2, np.inf]}, r"y\[2\] is inf"),
        ({"y": ["a", "b", "c"]}, "y must hold numbers only"),
        ({"y": [1j, 2, 3]}, "y must hold numbers only"),
        ({"y": np.array([1j, 2, 3])}, "y must hold numbers only"),
        ({"y": np.ma.masked_equal([1, -999, 2], -999)}, r"y\[1\] is nan, NaT or masked"),
        ({"X": np.ma.masked_equal(X, 4)}, r"X\[2, 0\] is nan, NaT or masked"),
        ({"X": list(np.ma.masked_equal(X, 4))}, r"X\[2, 0\] is nan, NaT or masked"),
        ({"X": [[1], [2], np.ma.masked_equal([4], 4)]}, r"X\[2, 0\] is nan, NaT or masked"),
        ({"y": [1, 2, 10**400]}, "y must hold numbers only: int too large"),
        ({"weights": np.ma.masked_equal(Y, 1)}, r"weights\[0\] is nan, NaT or masked"),
        ({"X": np.array(DAYS, "M8[D]")}, r"X\[1\] is nan, NaT"),
        ({"X": pd.DataFrame({"day": pd.to_datetime(DAYS)})}, r"X\[1, 0\] is nan, NaT"),
        ({"X": pd.Series(pd.to_datetime(DAYS, utc=True))}, r"X\[1\] is nan, NaT"),
        ({"y": pd.to_timedelta([1, 2, None], "s")}, r"y\[2\] is nan, NaT"),
        ({"y": pd.Series([1, None, 2], dtype="Int64")}, r"y\[1\] is nan"),
        ({"X": pd.DataFrame(X), "y": pd.Series(Y).sort_values()}, "X and y have different indexes"),
        ({"y": pd.Series(Y), "weights": pd.Series(Y)[::-1]}, "y and weights have different indexes"),
        ({"X": sparse.coo_array((10**6, 10**6))}, "sparse matrix"),
        ({"y": [1, 2]}, "X has 3 rows but y has 2"),
        ({"y": [Y]}, "y a vector"),
        ({"X": np.empty((0, 1)), "y": []}, "no rows"),
        ({"X": np.empty((3, 0)), "intercept": False}, "nothing to fit"),
        ({"weights": [1, -1, 1]}, r"weights\[1\] is -1"),
        ({"weights": [0, 0, 0]}, "Every weight is zero"),
        ({"weights": [1, 1]}, "each of the 3 rows"),
        ({"x0": [1]}, "2 coefficients, the intercept first"),
        ({"tau": 1}, "tau must be a number strictly between 0 and 1, not 1"),
        ({"p": 2.5}, "p must be a number from 1 to 2"),
        ({"lam": np.nan}, "lam must be a number, 0 or more"),
        ({"rho": "cosh"}, "rho must be one of arctan"),
        ({"rho": "log", "tau": 0.1}, "takes no power p, quantile tau or penalty"),
        ({"method": "magic"}, "There is no method 'magic'"),
    ],
)
def test_bad_input_names_its_cause(changes, message):
    with pytest.raises(solvers.Refusal, match=message):
        solvers.fit(**{"X": X, "y": Y} | changes)


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array, np.ma.asarray, pd.DataFrame])
def test_other_containers_give_the_same_fit(kind):
    assert solvers.fit(kind(X), pd.Series(Y)).point == pytest.approx([2 / 3, 1 / 3])


def test_the_objective_is_the_formula():
    criterion = solvers.Criterion(p=1.5, tau=0.25, lam=3, q=2)
    problem = solvers.Problem.of(X, Y, criterion, weights=[1, 2, 3])
    # The residuals are −2, −2 and −7, then 1, 3 and 2.
    assert problem.objective(np.array([1.0, 2])) == pytest.approx(1.5 * (3 * 2**1.5 + 3 * 7**1.5) + 3 * 4)
    assert problem.objective(np.zeros(2)) == pytest.approx(0.5 * (1 + 2 * 3**1.5 + 3 * 2**1.5))


def test_any_layout_becomes_the_one_that_kernels_are_compiled_for():
    frozen = np.arange(6.0).reshape(3, 2)
    frozen.flags.writeable = False
    for given in frozen, np.asfortranarray(frozen), frozen.astype(np.float32):
        flags = solvers.Problem.of(given, Y).X.flags
        assert (flags.c_contiguous, flags.writeable) == (True, True)


def test_parameters_take_their_declared_type():
    criterion = solvers.Criterion(p=1, tau=np.float32(0.5), standardize=np.True_)
    assert [type(value) for value in (criterion.p, criterion.tau, criterion.standardize)] == [
        float,
        float,
        bool,
    ]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_coefficients_that_overflow_are_refused():
    with pytest.raises(solvers.Refusal, match="overflow"):
        solvers.fit([1990, 1991], [1e308, 0])
