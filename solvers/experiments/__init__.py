"""The experiments of Stetsyuk and Khomiak (2024) and of Golovanov (n.d.), beside their published figures."""

from solvers.experiments.bundle import BundleStarts
from solvers.experiments.comparison import Comparison
from solvers.experiments.experiment import Experiment, Findings
from solvers.experiments.optimal_area import OptimalArea
from solvers.experiments.r_algorithm import RAlgorithmTests

__all__ = [
    "EXPERIMENTS",
    "BundleStarts",
    "Comparison",
    "Experiment",
    "Findings",
    "OptimalArea",
    "RAlgorithmTests",
]

EXPERIMENTS: tuple[type[Experiment], ...] = (RAlgorithmTests, Comparison, BundleStarts, OptimalArea)
