"""The experiments of the two talks, repeated beside their published figures."""

from solvers.experiments.experiment import Chart, Experiment, Findings, Series, Table

EXPERIMENTS: tuple[type[Experiment], ...] = ()

__all__ = ["EXPERIMENTS", "Chart", "Experiment", "Findings", "Series", "Table"]
