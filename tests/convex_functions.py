"""Convex functions on which a minimiser goes wrong, each as (function, start, minimum)."""

import math

import numpy as np
from scipy.linalg import hilbert

from solvers.functions import ConvexFunction


def goffin(x):
    return len(x) * x.max() - x.sum(), len(x) * (np.arange(len(x)) == x.argmax()) - 1.0


def largest_of(matrix):
    def function(x):
        values = matrix @ x
        row = np.abs(values).argmax()
        return abs(values[row]), np.sign(values[row]) * matrix[row]

    return function


def sum_of(matrix):
    return lambda x: (np.abs(matrix @ x).sum(), np.sign(matrix @ x) @ matrix)


def squares_of(matrix):
    return lambda x: (x @ matrix @ x, 2 * matrix @ x)


def in_units(function, unit, f_unit=1.0):
    def scaled(x):
        f, g = function(x / unit)
        return f * f_unit, g * f_unit / unit

    return scaled


def _known(name, start=None, **settings):
    function = ConvexFunction(name, **settings)
    return function, function.start if start is None else start, function.minimum


def _cosh(x):
    return sum(math.cosh(each) for each in x), np.array([math.sinh(each) for each in x])


CONVEX = {
    "Goffin": (goffin, np.arange(1, 51) - 25.5, 0.0),
    "Goffin from afar": (goffin, 1e6 * np.random.default_rng(0).standard_normal(50), 0.0),
    "Hilbert, largest": (largest_of(hilbert(50)), np.ones(50), 0.0),
    "Hilbert, sum": (sum_of(hilbert(50)), np.ones(50), 0.0),
    "Hilbert, squares": (squares_of(hilbert(30)), np.ones(30), 0.0),
    "maxquad": _known("maxquad"),
    "maxquad from a kink": _known("maxquad", np.zeros(10)),
    "Shor": _known("shor"),
    "ravine": _known("ravine"),
    "smooth ravine": _known("smooth-ravine"),
    "cosh": (_cosh, np.array([30.0, -4, 9]), 3.0),
}
