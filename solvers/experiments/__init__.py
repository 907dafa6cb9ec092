"""The experiments of Stetsyuk and Khomiak (2024) and of Golovanov (n.d.), beside their published figures."""

from solvers.experiments.bundle import BundleStarts
from solvers.experiments.comparison import Comparison
from solvers.experiments.experiment import Chart, Experiment, Findings, Series, Table
from solvers.experiments.optimal_area import OptimalArea
from solvers.experiments.r_algorithm import RAlgorithmTests

EXPERIMENTS: tuple[type[Experiment], ...] = (RAlgorithmTests, Comparison, BundleStarts, OptimalArea)

__all__ = [
    "EXPERIMENTS",
    "BundleStarts",
    "Chart",
    "Comparison",
    "Experiment",
    "Findings",
    "OptimalArea",
    "RAlgorithmTests",
    "Series",
    "Table",
]
