"""Why a project cannot be read. Each is a clause, which `unpack` makes into a message."""

from typing import TypeVar

Value = TypeVar("Value")


class Damaged(ValueError):
    pass


class TooNew(ValueError):
    pass


class TooLarge(ValueError):
    pass


def present(value: Value | None, fault: str) -> Value:
    if value is None:
        raise Damaged(fault)
    return value


def require(condition: object, fault: str) -> None:
    if not condition:
        raise Damaged(fault)
