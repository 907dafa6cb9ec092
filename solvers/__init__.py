"""Robust regression and non-smooth minimisation: arrays in, proved results out."""

from solvers.auto import Auto
from solvers.criterion import Criterion
from solvers.fitting import fit, solve
from solvers.nodal import Nodal, NodalCoordinate, NodalGradient
from solvers.problem import Problem
from solvers.proof.optimal_set import coefficient_ranges
from solvers.result import Fit

__all__ = [
    "Auto",
    "Criterion",
    "Fit",
    "Nodal",
    "NodalCoordinate",
    "NodalGradient",
    "Problem",
    "coefficient_ranges",
    "fit",
    "solve",
]
