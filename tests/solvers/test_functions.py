import numpy as np
import pytest

from solvers.functions import TITLES, ConvexFunction


@pytest.mark.parametrize("name", TITLES)
def test_subgradients_support_the_function_and_values_agree(name):
    function = ConvexFunction(name)
    points = function.start + np.random.default_rng(0).standard_normal((5000, function.size))
    values = function.values(points)
    for k in range(0, len(points), 250):
        f, g = function(points[k])
        assert f == pytest.approx(values[k], rel=1e-13)
        assert (values >= f + (points - points[k]) @ g - 1e-9 * f).all()
    assert values.min() > function.minimum


def test_dimension_and_steepness_shape_only_the_ravines():
    ravine = ConvexFunction("ravine", dimension=3, steepness=10)
    assert ravine(ravine.start)[0] == 1 + 10 + 100
    assert ravine.formula == "f(x) = Σ 10ⁱ⁻¹ |xᵢ − 1|, i = 1, …, 3"
    assert ConvexFunction("smooth-ravine", dimension=2, steepness=3)([3, 3])[0] == 4 + 9 * 4
    shor = ConvexFunction("shor", dimension=3)
    assert shor.size == 5
    assert not ConvexFunction.parameters()["dimension"].applies(shor)


def test_refusals():
    with pytest.raises(ValueError, match="too narrow"):
        ConvexFunction("ravine", dimension=100, steepness=10)
    with pytest.raises(ValueError, match="points of 10 variables"):
        ConvexFunction()([1, 2])
