"""A grid as a LaTeX table, to be included in a paper. Its first lines name the packages that it needs."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from ralg_gui.export.cells import digits, is_text, text_rows
from solvers.driver import Driver
from solvers.grid import Grid

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega"
)
_MATHS = {
    **{chr(ord("α") + k): f"\\{name}" for k, name in enumerate(_GREEK.split())},
    "ο": "o",
    **{
        unicodedata.lookup(f"GREEK CAPITAL LETTER {name.replace('Lambda', 'Lamda')}"): f"\\{name}"
        for name in ("Gamma", "Delta", "Theta", "Lambda", "Xi", "Pi", "Sigma", "Phi", "Psi", "Omega")
    },
    **{raised: f"{{}}^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{lowered: f"{{}}_{sign}" for sign, lowered in zip("0123456789ij", "₀₁₂₃₄₅₆₇₈₉ᵢⱼ", strict=True)},
    "⁻": "{}^-",
    "˙": "{}^.",
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "√": r"\surd",
    "∞": r"\infty",
    "≤": r"\le",
    "≥": r"\ge",
    "≈": r"\approx",
    "≠": r"\ne",
    "±": r"\pm",
    "‖": r"\|",
}
_WORDS = {
    "\\": "backslash",
    "~": "asciitilde",
    "^": "asciicircum",
    "`": "asciigrave",
    "'": "quotesingle",
    '"': "quotedbl",
    "<": "less",
    ">": "greater",
    "|": "bar",
}
_ESCAPES = str.maketrans(
    {
        **{chr(code): " " for code in (*range(32), 127)},
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        **{sign: f"{{{sign}}}" for sign in "[]*"},  # after \\ they would be read as its options
        **{sign: f"\\text{word}{{}}" for sign, word in _WORDS.items()},
        **{sign: f"${maths}$" for sign, maths in _MATHS.items()},
        "\xa0": "~",
    }
)
_LIGATURE = re.compile(r"([-,])(?=\1)")  # LaTeX would join -- or ,, into one sign


def latex_text(grid: Grid, driver: Driver, *, as_shown: bool = False) -> Iterator[str]:
    alignment = "".join("l" if is_text(cells) else "r" for cells in grid.columns)
    header = f"\\toprule\n{_row(map(escaped, grid.header))}\\midrule\n"
    yield "% \\usepackage{booktabs, longtable}\n"
    yield "% \\usepackage[T1]{fontenc} % or [T2A] for Cyrillic\n"
    yield f"\\begin{{longtable}}{{{alignment}}}\n\\caption{{{escaped(grid.title)}}}\\\\\n"
    yield f"{header}\\endfirsthead\n{header}\\endhead\n"
    yield from map(_row, text_rows(grid, driver, escaped, lambda value: _number(digits(value, as_shown))))
    yield "\\bottomrule\n\\end{longtable}\n"
    for note in grid.notes:
        yield f"{{\\noindent\\footnotesize {escaped(note)}\\par}}\n"


def escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", text.translate(_ESCAPES))


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + " \\\\\n"


def _number(text: str) -> str:
    mantissa, _, exponent = text.partition("e")
    return f"${mantissa} \\times 10^{{{int(exponent)}}}$" if exponent else f"${mantissa}$"
