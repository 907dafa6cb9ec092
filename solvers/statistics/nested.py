"""The test of a model against a smaller one that it contains, such as a spline against a straight line."""

import numpy as np

from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.problem import Problem
from solvers.result import Fit
from solvers.statistics.inference import Inference, InferenceOptions, Inferrer
from solvers.statistics.sampling import INDEPENDENT, Sampling
from solvers.statistics.wald import JointTest
from solvers.statistics.weighted_design import WeightedDesign

_NOTHING = 1e-9  # a share of a column's size that is rounding error


def restriction_between(smaller: Problem, larger: Problem, driver: Driver) -> Floats | None:
    """R such that the smaller model is the larger one with R·point = 0; None unless it is, and is smaller.

    The two must have the same rows, in one order, and the same weights.
    """
    inner, outer = (WeightedDesign.of(each, driver, power=2.0) for each in (smaller, larger))
    if inner.rank >= outer.rank:
        return None
    products = sum(outer.rows(rows).T @ inner.rows(rows) for rows in driver.blocks(larger.X))
    axes, cosines, _ = np.linalg.svd(products)
    if (1 - cosines > _NOTHING).any():
        return None
    columns = outer.from_user(np.eye(larger.m))
    restriction = axes[:, inner.rank :].T @ columns
    # A column that both models have must be out of it exactly, as it may have no standard error.
    is_shared = np.linalg.norm(restriction, axis=0) <= _NOTHING * np.linalg.norm(columns, axis=0)
    return np.where(is_shared, 0.0, restriction)


def nested_test(
    larger: Problem,
    fit: Fit,
    inference: Inference,
    restriction: Floats,
    options: InferenceOptions,
    driver: Driver,
    sampling: Sampling = INDEPENDENT,
) -> JointTest:
    """The Wald test of a `restriction_between`, by the larger model's errors under these options."""
    restriction = restriction.copy()
    restriction[:, np.array(fit.dropped, int) + larger.intercept] = 0.0
    if inference.se is None or np.isnan(inference.se[restriction.any(axis=0)]).any():
        return JointTest(len(restriction), reason="some of the added coefficients have no standard error")
    return Inferrer.of(larger, fit, sampling, driver).test(fit.point, inference, restriction, options)
