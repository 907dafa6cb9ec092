"""The path over λ, the validation curve, the map over p and q, and a lasso beside its refit."""

from dataclasses import replace

import numpy as np

from ralg_gui.features.penalty.analysis import PowerMapResult, ValidationCurve
from ralg_gui.features.penalty.refit import RefitResult
from ralg_gui.ui.pictures.shapes import band, bundle, named_ticks
from solvers.arrays import Floats, Ints
from solvers.criterion import Criterion
from solvers.geometry.plane import Box
from solvers.picture import Axis, ColourRole, Image, Line, Mark, Picture, Points, Rule
from solvers.wording import in_sentence, number

_LAMBDA = Axis("λ", log=True)
_MOST_NAMED = 6
_MOST_DRAWN = 60
_MOST_TICKS = 11
_MOST_LISTED = 30
_LONGEST_NAME = 24
_STANDARDISED = Axis("coefficient × its column's spread")


def drawn_paths(curve: ValidationCurve) -> tuple[Ints, Floats]:
    """The coefficients that last longest as λ grows, and a row of standardised values for each."""
    path, first = curve.validation.path, int(curve.design.problem.intercept)
    paths = (path.points * path.scales).T
    chosen = first + np.argsort(-np.abs(paths[first:]).sum(axis=1), kind="stable")[:_MOST_DRAWN]
    return chosen, paths[chosen]


def path_picture(curve: ValidationCurve, in_use: Criterion) -> Picture:
    lams, names = curve.validation.lams, curve.design.names
    chosen, paths = drawn_paths(curve)
    marks: list[Mark] = [
        Line(lams, paths[k], 1.8, colour=k, label=names[j], id=f"path-{j}")
        for k, j in enumerate(chosen[:_MOST_NAMED])
    ]
    if len(chosen) > _MOST_NAMED:
        marks.insert(0, bundle("other-paths", lams, paths[_MOST_NAMED:], ColourRole.MUTED))
    marks += [replace(mark, label=None) for mark in _rules(curve, in_use)]
    slopes = len(curve.design.regressors)
    note = f"the {_MOST_DRAWN} largest of {slopes:,}" if slopes > _MOST_DRAWN else ""
    return Picture("Coefficient path", _LAMBDA, _STANDARDISED, marks, note)


def validation_picture(curve: ValidationCurve, in_use: Criterion) -> Picture:
    found = curve.validation
    lams, errors, best, simple = found.lams, found.errors, found.best_index, found.one_se_index
    marks = [
        *band("band", lams, errors - found.se, errors + found.se, ColourRole.DATA, "± std. error"),
        *_rules(curve, in_use),
        Points(lams, errors, 6, colour=ColourRole.DATA, id="errors"),
        Points(lams[best], errors[best], 13, "star", colour=0, id="minimum", label="minimum"),
        Points(lams[simple], errors[simple], 10, "d", colour=2, id="one-error", label="one std. error"),
    ]
    return Picture("Cross-validation", _LAMBDA, Axis(in_sentence(found.loss_name)), marks)


def _rules(curve: ValidationCurve, in_use: Criterion) -> list[Mark]:
    found = curve.validation
    rules: list[Mark] = [
        Rule(x=found.best_lam, colour=0, id="best"),
        Rule(x=found.one_se_lam, colour=2, id="one-se"),
    ]
    if (
        in_use.lam > 0
        and replace(in_use, lam=0.0, rho_scale=found.path.criterion.rho_scale) == found.path.criterion
    ):
        rules.append(
            Rule(x=in_use.lam, dashed=False, colour=ColourRole.SELECTED, id="in-use", label="in use")
        )
    return rules


def map_picture(powers: PowerMapResult, in_use: Criterion) -> Picture:
    found, (i, j) = powers.map, powers.map.best_cell
    half = (found.ps[1] - found.ps[0]) / 2
    marks: list[Mark] = [
        Image(
            found.errors.T,
            Box(*found.ps[[0, -1]], *found.qs[[0, -1]]),
            in_sentence(found.loss_name),
            id="errors",
        ),
        Points(found.ps[i], found.qs[j], 16, "star", colour=0, id="minimum", label="minimum"),
    ]
    if in_use.lam > 0:
        marks.append(
            Points(
                in_use.p,
                in_use.q,
                24,
                ring=True,
                fill=None,
                colour=ColourRole.SELECTED,
                id="in-use",
                label="in use",
            )
        )

    def axis(label: str, values: Floats) -> Axis:
        ticks = [(value, number(value, 3)) for value in values] if len(values) <= _MOST_TICKS else None
        return Axis(label, (values[0] - half, values[-1] + half), ticks=ticks)

    across, up = axis("p: 1 is LAD, 2 least squares", found.ps), axis("q: 1 is lasso, 2 ridge", found.qs)
    return Picture("Validation error at the best λ", across, up, marks)


def refit_picture(found: RefitResult) -> Picture:
    """A line for each kept slope, the largest on top, from the lasso's value to the refit's."""
    title, names = "Lasso and refit", found.design.names
    slopes = found.refit.kept[int(found.design.problem.intercept) :]
    if len(slopes) == 0:
        return Picture(title, note="no slope is kept")
    both = np.array([found.run.result.point, found.refit.point]) * found.spreads
    shown = slopes[np.argsort(np.abs(both[1, slopes]), kind="stable")[-_MOST_LISTED:]]
    (lasso, refit), places = both[:, shown], np.arange(len(shown))
    marks: list[Mark] = [
        Rule(x=0.0, dashed=False, colour=ColourRole.MUTED, alpha=0.5, id="zero"),
        Line(
            both[:, shown].T.ravel(),
            places.repeat(2),
            1.2,
            pairs=True,
            colour=ColourRole.MUTED,
            id="shrinking",
        ),
        Points(lasso, places, 9, ring=True, colour=0, id="lasso", label="lasso"),
        Points(refit, places, 9, colour=1, id="refit", label="refit"),
    ]
    up = Axis(span=(-0.7, len(shown) - 0.3), ticks=named_ticks([names[j] for j in shown], _LONGEST_NAME))
    note = f"the {len(shown)} largest of {len(slopes):,}" if len(shown) < len(slopes) else ""
    return Picture(title, _STANDARDISED, up, marks, note)
