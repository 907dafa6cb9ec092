"""A short Python script that reproduces a run.

It reads the data from their file if that still gives them. Otherwise it carries X and y: in its own
text, or in a file beside it if they are many.
"""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from ralg_gui.export.literals import PythonSource, call, comment, numbers
from ralg_gui.model.atomic import atomic_path
from ralg_gui.model.coefficients import model_sentence
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Design, Regression, build_design
from ralg_gui.model.run import Run
from ralg_gui.model.spec import Spec
from ralg_gui.model.verdict import verdict
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import read_table
from solvers.arrays import Floats
from solvers.auto import Auto
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.wording import listed

MAX_LISTED_NUMBERS = 20_000


def python_script(run: Run, driver: Driver, beside: Path | None = None) -> str:
    """The script's text. Data too many to list are saved `beside` its path, and refused without one."""
    source = PythonSource()
    body = _minimum(run, source) if run.design is None else _fit(run, run.design, source, driver, beside)
    standard = ["from pathlib import Path"] if any("Path(" in part for part in body) else []
    libraries = ["import numpy as np"] if any("np." in part for part in body) else []
    arbitrary = listed([run.names[j] for j in run.unidentified], 20)
    notes = filter(
        None,
        [
            model_sentence(run),
            f"In the window: {verdict(run)}",
            arbitrary and f"Not identified, so their values mean nothing: {arbitrary}.",
        ],
    )
    parts = [
        '"""Reproduces a run of ralg-gui."""',
        *standard,
        "\n".join([*libraries, "import solvers", *source.imports]),
        "\n".join(map(comment, notes)),
        *body,
    ]
    return "\n\n".join(parts) + "\n"


def save_script(run: Run, path: Path, driver: Driver) -> None:
    with atomic_path(path) as temporary:
        temporary.write_text(python_script(run, driver, path), encoding="utf-8")


def _minimum(run: Run, source: PythonSource) -> list[str]:
    start = "function.start" if run.document.start is None else numbers(run.document.start)
    return [
        f"function = {source.value(run.document.subject)}\n"
        + call("result = solvers.minimize", ["function", start, *_method(run, source)]),
        'print("x:", result.x)\nprint("objective:", result.objective)',
    ]


def _fit(run: Run, design: Design, source: PythonSource, driver: Driver, beside: Path | None) -> list[str]:
    spec, start = design.spec, run.document.start
    criterion = spec.criterion if spec.criterion.lam else replace(spec.criterion, standardize=False)
    arguments = ["X", "y", *_method(run, source), *source.arguments(criterion)]
    if spec.weights is not None:
        arguments.append("weights=weights")
    if not spec.intercept:
        arguments.append("intercept=False")
    if start is not None and len(start) == design.problem.m:
        arguments.append(f"x0={numbers(start)}")
    options = _options_that_give(design, driver)
    return [
        _carrying(design, beside) if options is None else _reading(design, options, source),
        call("fit = solvers.fit", arguments),
        "for name, value in zip(names, fit.point):\n"
        '    print(f"{name}: {value}")\n'
        'print("objective:", fit.objective, "optimal:", fit.optimal)',
    ]


def _method(run: Run, source: PythonSource) -> list[str]:
    method = run.document.method
    return [] if method == Auto() else [f"method={source.value(method)}"]


def _options_that_give(design: Design, driver: Driver) -> ImportOptions | None:
    """Import options with which the data's file gives this design, or None if the script must carry the data.

    The file may have changed or moved since it was opened, so it is read again to make sure.
    """
    dataset, spec = design.dataset, design.spec
    if dataset.source is None or dataset.options is None or dataset.edited:
        return None
    if len(dataset.excluded) > MAX_LISTED_NUMBERS:
        return None
    used = set(spec.columns)
    # Try the shorter options first, which give the kinds of only the columns that the model uses.
    brief = replace(dataset.options, kinds=tuple(each for each in dataset.options.kinds if each[0] in used))
    choices, path = dict.fromkeys([brief, dataset.options]), Path(dataset.source)
    return next((options for options in choices if _gives(path, options, design, driver)), None)


def _gives(path: Path, options: ImportOptions, design: Design, driver: Driver) -> bool:
    dataset = design.dataset
    try:
        table = read_table(path, options, driver).table
        if len(table) != len(dataset.table):
            return False
        again = build_design(Regression(replace(dataset, table=table), design.spec))
    except Refusal:
        return False
    return again.names == design.names and all(
        map(np.array_equal, _arrays(again).values(), _arrays(design).values(), strict=True)
    )


def _reading(design: Design, options: ImportOptions, source: PythonSource) -> str:
    dataset = design.dataset
    rows = sorted(map(int, dataset.excluded))
    excluded = [f"excluded=frozenset({numbers(rows)})"] if rows else []
    # The criterion goes to `solvers.fit`, so the spec is written with the default one.
    terms = replace(design.spec, criterion=Spec(design.spec.response).criterion)
    lines = [
        f"options = {source.value(options)}",
        call(f"table = {source.name(read_table)}", [f"Path({dataset.source!r})", "options"]) + ".table",
        *(["# Excluded rows are counted from 0, below the header."] if rows else []),
        call(f"data = {source.name(Dataset)}", [repr(dataset.name), "table", *excluded]),
        f"model = {source.value(terms)}",
        f"design = {source.name(build_design)}({source.name(Regression)}(data, model))",
        "names = design.names",
        *(f"{name} = design.problem.{name}" for name in _arrays(design)),
    ]
    return "\n".join(lines)


def _carrying(design: Design, beside: Path | None) -> str:
    arrays, X = _arrays(design), design.problem.X
    lines = [
        comment(f"The rows of “{design.dataset.name}” that the fit uses."),
        call("names = ", map(repr, design.names), "[]"),
    ]
    count = sum(values.size for values in arrays.values())
    if count <= MAX_LISTED_NUMBERS:
        columns = call("", (numbers(column.tolist()) for column in X.T), "[]")
        lines.append(f"X = np.column_stack({columns})" if X.size else f"X = np.empty({X.shape})")
        lines += [f"{name} = {numbers(values.tolist())}" for name, values in arrays.items() if name != "X"]
    elif beside is not None:
        lines.append(f"data = np.load(Path(__file__).with_name({_save_arrays(arrays, beside).name!r}))")
        lines += [f"{name} = data[{name!r}]" for name in arrays]
    else:
        raise Refusal(
            f"No file holds these data as they are now, and {count:,} numbers are too many to list in a "
            "script. Choose “Python script…” instead: it saves the data beside the script."
        )
    return "\n".join(lines)


def _arrays(design: Design) -> dict[str, Floats]:
    problem = design.problem
    weights = {} if design.spec.weights is None else {"weights": problem.weights}
    return {"X": problem.X, "y": problem.y, **weights}


def _save_arrays(arrays: dict[str, Floats], script: Path) -> Path:
    """Save them beside the script, and return the path. A hash in the name keeps other data safe."""
    digest = hashlib.sha256()
    for values in arrays.values():
        digest.update(values.data)
    path = script.with_name(f"{script.stem}-{digest.hexdigest()[:10]}.npz")
    with atomic_path(path) as temporary:
        np.savez(temporary, allow_pickle=False, **arrays)
    return path
