"""Robust distances, the outlier map, and the rows that have bent a fit."""

import numpy as np
import pytest

import solvers
from solvers import Criterion, Problem, Refusal
from solvers.driver import Driver
from solvers.samples import Recipe
from solvers.statistics import bending
from solvers.statistics.outlier_map import RowKind, map_outliers
from solvers.statistics.robust_distances import find_bulk
from tests.leverage import BAD, GOOD, ROBUSTBASE, masked_cluster
from tests.oracles import reference_data

FRAGILE = [Criterion(), Criterion(p=2), Criterion(loss="huber"), Criterion(rho="arctan")]


def bulk_of(X, **options):
    return find_bulk(Problem.of(X, np.zeros(len(X)), **options), Driver())


def map_of(problem):
    return map_outliers(problem, solvers.solve(problem), find_bulk(problem, Driver()), Driver())


def bending_rows(X, y, criterion, **options):
    problem = Problem.of(X, y, criterion, **options)
    return bending.bending_rows(problem, solvers.solve(problem), Driver()).tolist()


@pytest.mark.parametrize("name", ["stackloss", "statecrime", "engel"])
def test_distances_are_those_of_covmcd(name):
    X, expected = reference_data(name)[0], ROBUSTBASE[name]
    deviations, covariance = (
        X - expected["mcd_centre"],
        np.reshape(expected["mcd_covariance"], (-1, X.shape[1])),
    )
    squares = (deviations @ np.linalg.inv(covariance) * deviations).sum(axis=1)
    assert bulk_of(X).distances(X, Driver()) == pytest.approx(np.sqrt(squares), rel=1e-4)


def test_one_in_forty_normal_rows_is_far_and_so_is_every_wild_one():
    X = np.random.default_rng(0).normal(size=(100_000, 3)) @ [[1, 1, 0], [0, 1e-2, 0], [0, 0, 1e9]]
    X[:100, 0] = 1e300
    bulk = bulk_of(X)
    is_far = bulk.distances(X, Driver()) > bulk.cutoff
    assert is_far[:100].all() and is_far[100:].mean() == pytest.approx(0.025, abs=0.003)


def test_tied_and_dependent_columns_are_left_out():
    x, z = np.random.default_rng(0).normal(size=(2, 200))
    mostly_x = np.where(np.arange(200) < 150, x, z**2)
    assert bulk_of(np.c_[x > 0, x, np.maximum(z, 0), z, x + z, mostly_x]).columns.tolist() == [1, 3]
    with pytest.raises(Refusal, match="many different values"):
        bulk_of(x > 0)
    with pytest.raises(Refusal, match="need 9 rows"):
        bulk_of(np.c_[x, z], weights=np.arange(200) < 8)


@pytest.mark.parametrize("criterion", [*FRAGILE, Criterion(loss="mm")], ids=lambda each: each.name)
def test_a_masked_cluster_is_exposed_whatever_the_fit(criterion):
    X, y = masked_cluster()
    y[20] += 4
    found = map_of(Problem.of(X, y, criterion))
    assert [found.rows_of(kind).tolist() for kind in list(RowKind)[1:]] == [[20], GOOD, BAD]
    # Generalised LAD happens to resist this cluster.
    assert bending_rows(X, y, criterion) == (BAD if criterion.is_convex else [])


@pytest.mark.parametrize("criterion", FRAGILE, ids=lambda each: each.name)
def test_the_wrongly_recorded_rows_are_those_that_bent_the_fit(criterion):
    sample = Recipe(rows=60, outlier_share=0.15, outlier_kind="leverage").draw()
    assert bending_rows(sample.X, sample.y, criterion) == np.flatnonzero(sample.outliers).tolist()


def test_rows_of_zero_weight_are_not_accused():
    X, y = masked_cluster()
    weights = np.arange(75) > 0
    assert bending_rows(X, y, Criterion(p=2), weights=weights) == BAD[1:]


def test_a_mostly_constant_response_has_no_map():
    X, y = masked_cluster()
    with pytest.raises(Refusal, match="same response"):
        map_of(Problem.of(X, np.maximum(y - 0.6, 0)))


def test_one_wrong_value_in_long_data_is_found_where_it_matters():
    sample = Recipe(rows=100_000, predictors=2, outlier_share=0).draw()
    sample.X[777, 0] = 3000
    assert 777 in bending_rows(sample.X, sample.y, Criterion(p=2))
    assert bending_rows(sample.X, sample.y, Criterion()) == []


@pytest.mark.parametrize("criterion", [*FRAGILE, Criterion(tau=0.1), Criterion(tau=0.9)], ids=str)
def test_engel_is_not_called_bent(criterion):
    assert bending_rows(*reference_data("engel")[:2], criterion) == []


@pytest.mark.parametrize("tau", [0.1, 0.5, 0.9])
def test_harmless_leverage_needs_no_mm_fit(tau, monkeypatch):
    monkeypatch.delattr(bending, "map_outliers")
    random = np.random.default_rng(1)
    X = random.lognormal(size=(28_000, 3))
    y = X.sum(axis=1) + (1 + X[:, 0]) * random.standard_t(3, len(X))
    assert bending_rows(X, y, Criterion(tau=tau)) == []
