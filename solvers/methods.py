"""Every method, by name. To add one, list its class here."""

import functools

from solvers.auto import Auto
from solvers.baselines.projection import GradientProjection
from solvers.baselines.simplex import SimplexDual, SimplexPrimal
from solvers.glad.method import GladSearch
from solvers.inputs import Refusal
from solvers.method import Method
from solvers.mm.method import MMSearch
from solvers.newton.least_squares import LeastSquares
from solvers.newton.method import Newton
from solvers.nodal.methods import Nodal, NodalCoordinate, NodalGradient
from solvers.ralg.method import RAlgorithm, Subgradient, SubgradientMethod

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (
        *(Auto, Nodal, NodalGradient, NodalCoordinate, RAlgorithm, Subgradient, Newton, LeastSquares),
        *(GladSearch, MMSearch, SimplexPrimal, SimplexDual, GradientProjection),
    )
}
FUNCTION_METHODS = [method for method in METHODS.values() if issubclass(method, SubgradientMethod)]


@functools.cache
def method_named(name: str) -> Method:
    """The method with its default parameters."""
    if name not in METHODS:
        raise Refusal(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]()


def as_method(method: str | Method) -> Method:
    return method if isinstance(method, Method) else method_named(method)
