"""Values as Python source. Text only ever enters a script through `repr` or `comment`."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from typing import Any

import solvers
from ralg_gui.model.spec import Term

WIDTH = 100
_INDENT = "    "


class PythonSource:
    """Spells values, and remembers the imports that they need."""

    def __init__(self) -> None:
        self._imported: defaultdict[str, set[str]] = defaultdict(set)

    @property
    def imports(self) -> list[str]:
        return [
            f"from {module} import {', '.join(sorted(names))}"
            for module, names in sorted(self._imported.items())
        ]

    def name(self, thing: Any) -> str:
        """A class's or function's name in the script. The manual must document it under that import."""
        if thing.__name__ in solvers.__all__:
            return f"solvers.{thing.__name__}"
        self._imported[thing.__module__].add(thing.__name__)
        return str(thing.__name__)

    def value(self, value: Any) -> str:
        if isinstance(value, Enum):
            return f"{self.name(type(value))}.{value.name}"
        if isinstance(value, Term) and len(value.factors) == 1:
            return call(f"{self.name(Term)}.of", self.arguments(value.factors[0]))
        if is_dataclass(value):
            return call(self.name(type(value)), self.arguments(value))
        if isinstance(value, tuple):
            items = [self.value(each) for each in value]
            return f"({items[0]},)" if len(items) == 1 else call("", items)
        return repr(value)

    def arguments(self, settings: Any) -> list[str]:
        """The arguments that rebuild a dataclass, without those that have their defaults."""
        arguments = []
        for field in fields(settings):
            value = getattr(settings, field.name)
            default = field.default if field.default_factory is MISSING else field.default_factory()
            if default is MISSING:
                arguments.append(self.value(value))
            elif value != default:
                arguments.append(f"{field.name}={self.value(value)}")
        return arguments


def call(function: str, arguments: Iterable[str], brackets: str = "()") -> str:
    """The source of a call: on one line if it is short, and otherwise with an argument to a line."""
    arguments, (opening, closing) = list(arguments), tuple(brackets)
    line = f"{function}{opening}{', '.join(arguments)}{closing}"
    if len(line) <= WIDTH - 20 and "\n" not in line:
        return line
    body = textwrap.indent("".join(f"{argument},\n" for argument in arguments), _INDENT)
    return f"{function}{opening}\n{body}{closing}"


def numbers(values: Iterable[float]) -> str:
    """A list, in as few lines as will hold it."""
    lines = textwrap.wrap(", ".join(map(repr, values)), WIDTH - 8, break_on_hyphens=False)
    return (
        f"[{''.join(lines)}]"
        if len(lines) < 2
        else "[\n" + textwrap.indent("\n".join(lines), _INDENT) + "\n]"
    )


def comment(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return textwrap.fill(printable, WIDTH, initial_indent="# ", subsequent_indent="# ")
