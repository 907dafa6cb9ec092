import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import QuantileRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from solvers.estimator import RobustRegressor
from solvers.samples import Recipe

SAMPLE = Recipe(rows=150, predictors=6, relevant=2, outlier_size=50.0).draw()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_it_passes_scikit_learns_checks():
    check_estimator(RobustRegressor())


def test_it_agrees_with_quantile_regressor():
    ours = RobustRegressor(tau=0.3, lam=2 * 150 * 0.05).fit(SAMPLE.X, SAMPLE.y)
    peer = QuantileRegressor(quantile=0.3, alpha=0.05).fit(SAMPLE.X, SAMPLE.y)
    assert np.r_[ours.intercept_, ours.coef_] == pytest.approx(np.r_[peer.intercept_, peer.coef_], abs=1e-7)
    assert ours.result_.optimal


def test_a_grid_search_over_a_pipeline_picks_lad_under_outliers():
    grid = {"robustregressor__p": [1, 2], "robustregressor__lam": [1, 500]}
    pipeline = make_pipeline(StandardScaler(), RobustRegressor())
    search = GridSearchCV(pipeline, grid, scoring="neg_mean_absolute_error").fit(SAMPLE.X, SAMPLE.y)
    assert search.best_params_ == {"robustregressor__p": 1, "robustregressor__lam": 1}


def test_an_unproved_fit_warns():
    with pytest.warns(ConvergenceWarning, match="not proved optimal"):
        RobustRegressor(method="subgradient").fit(SAMPLE.X, SAMPLE.y)


def test_solvers_can_be_imported_without_scikit_learn():
    code = "import sys; sys.modules['sklearn'] = None; import solvers.statistics.quantiles"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_masks_and_other_orders_are_refused():
    frame = pd.DataFrame({"x": [1.0, 2, 4, 7], "y": [3.0, 1, 2, 9]})
    with pytest.raises(ValueError, match="different indexes"):
        RobustRegressor().fit(frame[["x"]], frame["y"].sort_values())
    with pytest.raises(ValueError, match="masked"):
        RobustRegressor().fit(frame[["x"]], np.ma.masked_equal(frame["y"], 9))
