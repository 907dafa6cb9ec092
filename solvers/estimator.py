"""A scikit-learn regressor over `solvers.fit`. It needs the `sklearn` extra."""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from solvers.arrays import Floats
from solvers.fitting import fit
from solvers.inputs import check_same_rows, floats
from solvers.method import Method
from solvers.problem import linear_predictor


class RobustRegressor(RegressorMixin, BaseEstimator):
    """LAD, quantile, Lp, Huber, MM and generalised LAD regression, with an Lq penalty.

    The parameters are those of `solvers.fit`, so `lam` weighs the penalty against the sum of the
    losses, not their mean. Fitting sets `coef_`, `intercept_`, `n_iter_` and `result_`, the whole `Fit`.
    """

    def __init__(
        self,
        *,
        p: float = 1.0,
        tau: float = 0.5,
        lam: float = 0.0,
        q: float = 1.0,
        rho: str | None = None,
        rho_scale: float | None = None,
        loss: str | None = None,
        fit_intercept: bool = True,
        standardize: bool = False,
        method: str | Method = "auto",
    ) -> None:
        self.p, self.tau, self.lam, self.q = p, tau, lam, q
        self.rho, self.rho_scale, self.loss = rho, rho_scale, loss
        self.fit_intercept, self.standardize, self.method = fit_intercept, standardize, method

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> RobustRegressor:
        check_same_rows(X=X, y=y, sample_weight=sample_weight)
        X, y = validate_data(self, _unmasked("X", X), _unmasked("y", y), dtype=np.float64, y_numeric=True)
        settings = self.get_params(deep=False)
        result = fit(X, y, weights=sample_weight, intercept=settings.pop("fit_intercept"), **settings)
        if result.criterion.is_convex and not result.optimal:
            message = f"The fit is not proved optimal: {result.stop.reason}. {result.stop.advice}"
            warnings.warn(message.strip(), ConvergenceWarning, stacklevel=2)
        self.result_, self.n_iter_ = result, result.iterations
        self.coef_, self.intercept_ = result.coef, result.intercept
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        checked = validate_data(self, _unmasked("X", X), dtype=np.float64, reset=False)
        return linear_predictor(floats("X", checked), np.append(self.intercept_, self.coef_))


def _unmasked(name: str, values: ArrayLike) -> ArrayLike:
    """scikit-learn would drop a mask, and use the values under it."""
    return floats(name, values) if np.ma.isMaskedArray(values) else values
