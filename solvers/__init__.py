"""Robust regression and non-smooth minimisation: arrays in, proved results out."""

from solvers.auto import Auto
from solvers.baselines import GradientProjection, SimplexDual, SimplexPrimal
from solvers.criterion import Criterion
from solvers.fitting import fit, solve
from solvers.glad import GladSearch
from solvers.inputs import Refusal
from solvers.minimizing import minimize
from solvers.mm import MMSearch
from solvers.newton.least_squares import LeastSquares
from solvers.newton.method import Newton
from solvers.nodal.methods import Nodal, NodalCoordinate, NodalGradient
from solvers.problem import Problem
from solvers.proof.optimal_set import coefficient_ranges
from solvers.ralg.method import RAlgorithm, Subgradient
from solvers.result import Fit, Minimum

__all__ = [
    "Auto",
    "Criterion",
    "Fit",
    "GladSearch",
    "GradientProjection",
    "LeastSquares",
    "MMSearch",
    "Minimum",
    "Newton",
    "Nodal",
    "NodalCoordinate",
    "NodalGradient",
    "Problem",
    "RAlgorithm",
    "Refusal",
    "SimplexDual",
    "SimplexPrimal",
    "Subgradient",
    "coefficient_ranges",
    "fit",
    "minimize",
    "solve",
]
