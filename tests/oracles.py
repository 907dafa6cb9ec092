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
    frame = pd.read_csv(DATA / "reference" / entry["file"], float_precision="round_trip")
    X = pd.get_dummies(frame[entry["predictors"]], columns=entry["factors"], drop_first=True)
    weights = frame.eval(entry["weights"]).to_numpy() if entry["weights"] else None
    return X.to_numpy(float), frame[entry["response"]].to_numpy(float), weights


def highs_minimum(X, y, tau=0.5, lam=0.0, weights=None, intercept=True):
    """The least f for p = q = 1, from the primal linear programme."""
    X = np.asarray(X, float).reshape(len(y), -1)
    weights = np.ones(len(y)) if weights is None else np.asarray(weights, float)
    penalties = np.r_[np.zeros(int(intercept)), np.full(X.shape[1], lam)]
    design = sparse.csr_array(np.column_stack([np.ones(len(y)), X]) if intercept else X)
    identity = sparse.eye_array(len(y))
    costs = np.r_[penalties, penalties, 2 * tau * weights, 2 * (1 - tau) * weights]
    return optimize.linprog(costs, A_eq=sparse.hstack([design, -design, identity, -identity]), b_eq=y).fun
