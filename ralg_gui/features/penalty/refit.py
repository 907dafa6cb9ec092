"""What a lasso keeps, beside its refit without the penalty: the request, the table and what it says."""

from dataclasses import dataclass

import numpy as np

from ralg_gui.model.coefficients import model_sentence
from ralg_gui.model.design import Design
from ralg_gui.model.request import Finding, Request, run_key
from ralg_gui.model.run import Run
from solvers.arrays import Floats
from solvers.driver import Driver
from solvers.grid import Grid
from solvers.statistics.post_lasso import WHY_NO_INTERVALS, PostLasso, refit_kept
from solvers.wording import counted, listed

NO_LASSO = Finding(
    "quiet",
    "The model has no lasso penalty.",
    "A lasso sets some coefficients to zero, and this view fits the others again without the penalty.",
)


@dataclass(frozen=True, eq=False)
class RefitResult:
    run: Run  # of the lasso
    design: Design
    refit: PostLasso
    spreads: Floats  # of each coefficient's column; 0 for the intercept

    @property
    def is_proved(self) -> bool:
        return self.run.result.optimal and self.refit.fit.optimal


def refit_request(run: Run) -> Request[RefitResult]:
    """It is always done unasked, since it is less work than the lasso's own fit."""
    design = run.design
    assert design is not None

    def work(driver: Driver) -> RefitResult:
        refit = refit_kept(design.problem, run.result.point, driver)
        return RefitResult(run, design, refit, design.problem.with_criterion(standardize=True).penalty_scales)

    return Request(run_key(run), work)


def refit_grid(found: RefitResult, hide_zeros: bool) -> Grid:
    design, kept = found.design, found.refit.kept
    refitted = np.full(design.problem.m, np.nan)
    refitted[kept] = found.refit.fit.point
    shown = kept if hide_zeros else np.arange(design.problem.m)
    hidden = design.problem.m - len(shown)
    notes = [
        model_sentence(found.run),
        " ".join(refit_finding(found)[1:]),
        f"Not listed: {counted(hidden, 'slope')} that the lasso set to zero." if hidden else None,
    ]
    return Grid(
        "Lasso and refit",
        ["Term", "Lasso", "Refit"],
        [np.array(design.names)[shown], found.run.result.point[shown], refitted[shown]],
        [*filter(None, notes), *design.notes],
    )


def refit_finding(found: RefitResult) -> Finding:
    doubts = _doubts(found)
    proof = ["The refit, without the penalty, is proved optimal."] if found.refit.fit.optimal else []
    return Finding(
        "doubt" if doubts else "quiet",
        f"The lasso keeps {len(found.refit.fit.coef):,} of {counted(len(found.design.regressors), 'slope')}.",
        " ".join([*proof, *doubts, WHY_NO_INTERVALS]),
    )


def _doubts(found: RefitResult) -> list[str]:
    design, fit, doubts = found.design, found.refit.fit, []
    if not found.run.result.optimal:
        doubts.append("The lasso's own fit is not proved optimal, so it may keep the wrong slopes.")
    if not fit.optimal:
        doubts.append("The refit is not proved optimal.")
    if fit.unique is False:
        doubts.append("Other coefficients refit exactly as well.")
    if fit.dropped:
        names, slopes = design.names, found.refit.kept[int(design.problem.intercept) :]
        doubts.append(f"Dropped from it as redundant: {listed([names[slopes[j]] for j in fit.dropped])}.")
    if len(found.refit.kept) >= np.count_nonzero(design.problem.weights):
        doubts.append("It has a coefficient for every row, so it only repeats the data. Choose a larger λ.")
    return doubts
