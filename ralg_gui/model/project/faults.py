"""Why a project cannot be read. Each is a clause, which `unpack` makes into a message."""

from typing import TypeVar

from solvers.inputs import Refusal

Value = TypeVar("Value")


class Damaged(Refusal):
    pass


class TooNew(Refusal):
    pass


class TooLarge(Refusal):
    pass


def present(value: Value | None, fault: str) -> Value:
    if value is None:
        raise Damaged(fault)
    return value


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Damaged(fault)
