"""Frozen values whose fields declare a label, a range and help.

The window builds its forms from these declarations, and bad values are refused here, once.
"""

import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from solvers.inputs import Refusal


@dataclass(frozen=True)
class Parameter:
    label: str
    help: str
    default: Any = None
    kind: type = float  # float, int, bool, or str with `choices`
    low: float = -math.inf
    high: float = math.inf
    exclusive: bool = False  # whether `low` and `high` themselves are refused
    choices: Mapping[str, str] | None = None  # value -> what a form shows
    none_means: str | None = None  # if set, None is allowed, and a form shows this for it
    applies: Callable[[Any], bool] | None = None  # given the owner; a form hides what does not apply

    @property
    def allowed(self) -> str:
        """The allowed values, in words."""
        if self.choices is not None:
            return "one of " + ", ".join(self.choices)
        if self.kind is bool:
            return "true or false"
        noun = "a whole number" if self.kind is int else "a number"
        low, high = f"{self.low:,.10g}", f"{self.high:,.10g}"
        if math.isfinite(self.high):
            return (
                f"{noun} strictly between {low} and {high}"
                if self.exclusive
                else f"{noun} from {low} to {high}"
            )
        if math.isfinite(self.low):
            return f"{noun} above {low}" if self.exclusive else f"{noun}, {low} or more"
        return noun

    def checked(self, name: str, value: Any) -> Any:
        """The value as its declared type, so that kernels always see one signature."""
        if value is None and self.none_means is not None:
            return None
        if not self._accepts(value):
            raise Refusal(f"{name} must be {self.allowed}, not {value!r}.")
        return self.kind(value)

    def _accepts(self, value: Any) -> bool:
        if self.choices is not None:
            return isinstance(value, str) and value in self.choices
        if self.kind is bool:
            return value in (True, False)
        if not isinstance(value, Integral if self.kind is int else Real):
            return False
        number = float(value)
        inside = self.low < number < self.high if self.exclusive else self.low <= number <= self.high
        return inside and math.isfinite(number)


def parameter(default: Any, label: str, help: str, **declaration: Any) -> Any:
    """Declare a field of a `Settings` dataclass. Its kind is the default's, unless given."""
    declaration.setdefault("kind", float if default is None else type(default))
    return field(default=default, metadata={"parameter": Parameter(label, help, default, **declaration)})


@dataclass(frozen=True)
class Settings:
    """Base of every frozen value with declared parameters."""

    def __post_init__(self) -> None:
        for name, declared in self.parameters().items():
            value = getattr(self, name)
            # A default needs no check. Any other value is checked, and stored as its declared type.
            if value is not declared.default and (
                type(value) is not declared.kind or value != declared.default
            ):
                object.__setattr__(self, name, declared.checked(name, value))

    @classmethod
    @functools.cache
    def parameters(cls) -> dict[str, Parameter]:
        return {each.name: each.metadata["parameter"] for each in fields(cls) if "parameter" in each.metadata}
