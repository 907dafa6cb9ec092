"""How many of the rows nearest the LAD fit it takes to hold the minimum of generalised LAD."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.experiments.experiment import Findings, series
from solvers.experiments.trials import LAW_HEADER, ROW_STEP, Trials, fit_power_law, grid, sample_count, timed
from solvers.glad import GladSearch
from solvers.glad.search import SHARE_LAWS, area_size, nearest_rows
from solvers.grid import Cell, Grid
from solvers.losses.concave import RHO_CHOICES
from solvers.nodal.methods import Nodal
from solvers.parameters import parameter
from solvers.picture import Axis, Picture

# The tables of Golovanov (n.d.): for each n, the columns m = 2 to 5.
PUBLISHED_PERCENT = {
    95: {
        50: (27, 35, 41, 46), 100: (14, 18, 21, 24), 150: (10, 12, 15, 17), 200: (8, 9, 11, 13),
        250: (6, 8, 9, 10), 300: (5, 7, 8, 9), 350: (4, 6, 7, 8), 400: (4, 5, 6, 7),
        450: (4, 4, 5, 6), 500: (3, 4, 5, 5),
    },
    99: {
        50: (84, 86, 87, 87), 100: (47, 48, 48, 49), 150: (33, 34, 34, 35), 200: (26, 27, 27, 27),
        250: (22, 22, 22, 23), 300: (19, 19, 19, 19), 350: (16, 17, 17, 17), 400: (15, 15, 15, 15),
        450: (13, 13, 14, 14), 500: (12, 12, 12, 13),
    },
}  # fmt: skip
PUBLISHED_ROWS = {
    95: {
        50: (15, 18, 21, 23), 100: (15, 18, 21, 23), 150: (15, 18, 21, 23), 200: (15, 18, 21, 23),
        250: (15, 18, 21, 23), 300: (15, 18, 21, 23), 350: (15, 18, 21, 23), 400: (15, 18, 21, 24),
        450: (15, 18, 21, 24), 500: (15, 18, 21, 24),
    },
    99: {
        50: (39, 42, 44, 45), 100: (43, 46, 48, 50), 150: (45, 48, 51, 53), 200: (47, 50, 53, 55),
        250: (48, 52, 55, 57), 300: (50, 53, 56, 58), 350: (51, 54, 57, 59), 400: (52, 55, 58, 61),
        450: (53, 56, 59, 62), 500: (53, 57, 60, 63),
    },
}  # fmt: skip

Needs = dict[tuple[int, int], list[int]]  # for each (n, m), the size of area that each sample needed


@dataclass(frozen=True, kw_only=True)
class OptimalArea(Trials):
    name = "optimal-area"
    title = "The optimal area of generalised LAD"
    summary = (
        "Finds how many of the rows nearest the LAD fit hold the minimum of generalised LAD in 95 and 99 % "
        "of samples, beside the published tables."
    )

    most_rows: int = parameter(
        150,
        "Most rows",
        "n runs from 50 to this, in steps of 50. The published grid has 500.",
        low=ROW_STEP,
        high=500,
    )
    most_coefficients: int = parameter(
        3, "Most coefficients", "m runs from 2 to this. The published grid has 5.", low=2, high=5
    )
    samples: int = sample_count(100)
    rho: str = parameter(
        "arctan", "Function ρ", "The loss, with the published scale of 1.", choices=RHO_CHOICES
    )
    prove: bool = parameter(
        False, "Search every node", "Where the work budget allows it. This is far slower."
    )

    def stages(self, driver: Driver) -> Iterator[Findings]:
        sizes = grid(self.most_rows, self.most_coefficients)
        needs: Needs = {}
        searched = 0
        for n, m in sizes:
            counts = []
            for trial in range(self.samples):
                driver.report(f"n = {n}, m = {m}", (len(needs) + trial / self.samples) / len(sizes))
                count, exhaustive = self._rows_needed(n, m, trial, driver)
                counts.append(count)
                searched += exhaustive
            needs[n, m] = counts
            yield Findings(
                (*(_sizes(needs, confidence) for confidence in SHARE_LAWS), _laws(needs)),
                tuple(_chart(needs, confidence) for confidence in SHARE_LAWS),
                _notes(searched, self.samples * len(needs)),
            )

    def _rows_needed(self, n: int, m: int, trial: int, driver: Driver) -> tuple[int, bool]:
        """The least area that holds one sample's best node, and whether the search was complete."""
        plain = self.problem(n, m, trial)
        concave = self.problem(n, m, trial, Criterion(rho=self.rho, rho_scale=1.0))
        lad, _ = timed(Nodal(), plain, driver)
        best, _ = timed(GladSearch(prove=self.prove, starts=20), concave, driver)
        assert lad.basis is not None and best.basis is not None
        order = nearest_rows(plain.residuals(lad.point), lad.basis, n)
        # The area must reach as far down this order as the farthest row of the best node's basis.
        return int(np.flatnonzero(np.isin(order, best.basis))[-1]) + 1, best.exhaustive


def _enough(counts: list[int], confidence: int) -> int:
    """The least size of area that serves this percentage of the samples."""
    return int(np.percentile(counts, confidence, method="inverted_cdf"))


def _sizes(needs: Needs, confidence: int) -> Grid:
    rows: list[tuple[Cell, ...]] = []
    for (n, m), counts in needs.items():
        enough, by_law = _enough(counts, confidence), area_size(confidence, n, m)
        served = 100 * sum(count <= by_law for count in counts) / len(counts)
        published = PUBLISHED_ROWS[confidence][n][m - 2], PUBLISHED_PERCENT[confidence][n][m - 2]
        rows.append((n, m, enough, 100 * enough / n, *published, by_law, served))
    return Grid.of_rows(
        f"The area that holds the minimum in {confidence} % of samples",
        (
            "n",
            "m",
            "Rows",
            "% of rows",
            "Published rows",
            "Published %",
            "Rows by the law",
            "% of minima in them",
        ),
        tuple(rows),
    )


def _laws(needs: Needs) -> Grid:
    rows = []
    for confidence, (factor, m_power, n_power) in SHARE_LAWS.items():
        shares = {(n, m): _enough(counts, confidence) / n for (n, m), counts in needs.items()}
        rows.append((f"{confidence} %", *fit_power_law(shares), factor, m_power, -n_power))
    return Grid.of_rows("Share of the rows as C·m^a·n^b", ("Area", *LAW_HEADER), tuple(rows))


def _chart(needs: Needs, confidence: int) -> Picture:
    published, ours = [], []
    for colour, m in enumerate(sorted({m for _, m in needs})):
        rows, name = [n for n, each in needs if each == m], f"m = {m}"
        published.append(
            series(
                name, rows, [PUBLISHED_PERCENT[confidence][n][m - 2] for n in rows], colour, published=True
            )
        )
        ours.append(series(name, rows, [100 * _enough(needs[n, m], confidence) / n for n in rows], colour))
    title = f"The {confidence} % area (dashed: published)"
    return Picture(title, Axis("Rows n"), Axis("% of rows"), [*published, *ours], grid=True)


def _notes(searched: int, total: int) -> tuple[str, ...]:
    return (
        "Golovanov (n.d.) does not say how he orders the rows or draws his samples. Here the area is the "
        "rows nearest the LAD fit, and its size depends strongly on ρ and on the outliers.",
        "His laws give his tables of percentages; his tables of counts differ a little from both.",
        f"Of the {total:,} minima, {searched:,} come from a complete search; any others are the best found.",
    )
