"""The MM-estimator, which resists outliers in the predictors too. Begin with `method`."""

from solvers.mm.method import MMSearch

__all__ = ["MMSearch"]
