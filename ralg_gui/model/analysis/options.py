"""What the user has set on the analysis pages. It is part of the document, so it is undone and saved."""

from dataclasses import dataclass

from solvers.parameters import Settings, parameter


@dataclass(frozen=True)
class Horizon(Settings):
    steps: int = parameter(10, "Steps ahead", "How far to forecast.", low=1, high=500)
    level: float = parameter(
        0.9, "Band", "The share of simulated futures that the band holds.", low=0.5, high=0.99
    )
