"""Independent answers: R's figures and HiGHS."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, sparse

DATA = Path(__file__).parent / "data"
REFERENCE = json.loads((DATA / "reference" / "regression.json").read_text())


def reference_data(name):
    """X, y and weights of an entry of REFERENCE, with categories coded as R codes them."""
    entry = REFERENCE[name]
    frame = pd.read_csv(DATA / "reference" / entry["file"])
    X = pd.get_dummies(frame[entry["predictors"]], columns=entry["factors"], drop_first=True)
    weights = frame.eval(entry["weights"]).to_numpy() if entry["weights"] else None
    return X.to_numpy(float), frame[entry["response"]].to_numpy(float), weights


def _programme(X, y, tau, lam, weights, intercept):
    """The costs and equalities of the primal LP, in the variables a⁺, a⁻, r⁺, r⁻."""
    X = np.column_stack([np.asarray(X, float)])
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, float)
    penalties = np.r_[np.zeros(int(intercept)), np.full(X.shape[1], lam)]
    design = sparse.csr_array(np.column_stack([np.ones(len(y)), X]) if intercept else X)
    identity = sparse.eye_array(len(y))
    costs = np.r_[penalties, penalties, 2 * tau * weights, 2 * (1 - tau) * weights]
    return costs, sparse.hstack([design, -design, identity, -identity])


def highs_minimum(X, y, tau=0.5, lam=0.0, weights=None, intercept=True):
    """The least f for p = q = 1, from the primal linear programme."""
    costs, equalities = _programme(X, y, tau, lam, weights, intercept)
    return optimize.linprog(costs, A_eq=equalities, b_eq=y).fun


def highs_ranges(X, y, tau=0.5, lam=0.0, weights=None, intercept=True):
    """Each coefficient's least and greatest value among the points that reach `highs_minimum`."""
    costs, equalities = _programme(X, y, tau, lam, weights, intercept)
    least = highs_minimum(X, y, tau, lam, weights, intercept) * (1 + 1e-12)
    m = len(costs) // 2 - len(y)
    limits = {"A_ub": [costs], "b_ub": [least], "A_eq": equalities, "b_eq": y}
    picks = np.eye(m, len(costs)) - np.eye(m, len(costs), m)
    return np.array(
        [[sign * optimize.linprog(sign * pick, **limits).fun for sign in (1, -1)] for pick in picks]
    )
