"""Every method, by name."""

import functools

from solvers import baselines, glad, newton, nodal, ralg
from solvers.auto import Auto
from solvers.errors import Refusal
from solvers.method import Method

METHODS: dict[str, type[Method]] = {Auto.name: Auto} | {
    method.name: method for family in (nodal, ralg, newton, glad, baselines) for method in family.METHODS
}


@functools.cache
def method_named(name: str) -> Method:
    """The method with its default parameters."""
    if name not in METHODS:
        raise Refusal(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]()
