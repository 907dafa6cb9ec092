"""Projects that use every part of the format, and ways to damage their files."""

import io
import json
import zipfile
from dataclasses import fields, is_dataclass, replace

import numpy as np

from ralg_gui.model.contours import Cut
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.project import Project, View
from ralg_gui.model.replacing import read_dataset
from ralg_gui.model.run import perform, with_comparison, with_inference, with_ranges
from ralg_gui.model.spec import Factor, Spec, Term, Transform
from ralg_gui.tables.editing import with_cell
from ralg_gui.tables.options import ImportOptions, Pasted
from solvers.criterion import Criterion
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.ralg.method import RAlgorithm
from solvers.statistics.inference import InferenceOptions
from solvers.trace import Recorder


def harvest():
    """40 rows with every kind of column, a missing cell and an unreadable one."""
    lines = ["поле;day;soil;<b>rain</b>;w;crop"]
    for row in range(40):
        rain = {5: "-999", 9: "<0,05"}.get(row, f"{1 + row * 7 % 13},25")
        soil = ("clay", "sand", "loam")[row % 3]
        crop = 3 * (row * 7 % 13) + 4 * (row % 3) + row * row % 11
        day = np.datetime64("2024-01-01") + np.timedelta64(row, "D")
        lines.append(f"№{row}a;{day};{soil};{rain};{1 + row % 2};{crop}")
    return read_dataset(Pasted("\n".join(lines)), ImportOptions(missing=("-999",)), Driver())


def traced(document):
    return perform(document, Driver(Recorder(document.method.protocol_interval)))


def full_project():
    """A function's run, a run on the data as read, and two on the edited data."""
    read = harvest()
    terms = (Term.of("<b>rain</b>", Transform.LOG), Term.of("soil"), Term.of("crop", lag=1))
    spec = Spec(Factor("crop"), terms, weights="w", bases=(("soil", "sand"),))
    edited = replace(
        read,
        table=with_cell(read.table, 2, "crop", "0.1"),
        edited=True,
        excluded=frozenset({3, 17}),
        truth={"Intercept": 1 / 3},
    )
    document = Document(
        Regression(edited, replace(spec, criterion=Criterion(tau=0.4))),
        inference=InferenceOptions(method="iid", level=0.9),
        notes="Перший рядок.\nSecond line.",
    )
    best = with_inference(with_comparison(traced(document), Driver()), document.inference, Driver())
    document = replace(document, method=RAlgorithm(alpha=2.5), start=(1.0, 0.0, 0.1, -2.0, 0.0))
    runs = (
        traced(Document(ConvexFunction("ravine", 2), RAlgorithm())),
        replace(traced(Document(Regression(read, spec))), colour=1, name="as read", shown=False),
        replace(with_ranges(best, Driver()), colour=2),
        replace(traced(document), colour=3),
    )
    return Project(document, runs, 2, View("data", Cut(2, 1, False), "evaluations", False, 1))


def plain(value):
    """Any value as nested lists that are equal only if every bit of every field is."""
    if isinstance(value, np.ndarray):
        return [str(value.dtype), value.shape, value.tobytes()]
    if is_dataclass(value):
        return [type(value).__name__, {each.name: plain(getattr(value, each.name)) for each in fields(value)}]
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    return plain(value.usable) if hasattr(value, "usable") else value


def members_of(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_members(path, members, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def npy(values):
    file = io.BytesIO()
    np.save(file, values)
    return file.getvalue()


def mutate(original, path, random):
    """Write a copy of a project with one fault: in the zip's bytes, the manifest or another member."""
    kind = random.randrange(5)
    if kind == 0:
        path.write_bytes(_scrambled(original.read_bytes(), random))
        return
    members = members_of(original)
    name = "project.json" if kind < 3 else random.choice(sorted(members))
    if kind < 3:
        members[name] = json.dumps(_altered(json.loads(members[name]), random)).encode()
    elif name.endswith(".npy") and random.random() < 0.8:
        members[name] = npy(_distorted(np.load(io.BytesIO(members[name])), random))
    else:
        members[name] = _scrambled(members[name], random)
    write_members(path, members)


def _scrambled(content, random):
    # Most of the structure is in the first and the last bytes.
    at = random.choice([random.randrange(len(content)), random.randrange(128), -random.randrange(1, 2000)])
    at %= len(content)
    noise = random.choice([random.randbytes(1), random.randbytes(4), b"\xff" * 4, b"9", b""])
    return content[:at] + (noise + content[at + len(noise) :] if noise else b"")


_ODD_VALUES = (
    None,
    True,
    False,
    -1,
    0,
    1,
    2,
    7,
    2**31,
    10**30,
    0.5,
    1e308,
    "NaN",
    "",
    "soil",
    "day",
    "label",
    "\0",
    [],
    [0],
    {},
)


def _altered(manifest, random):
    places = list(_places(manifest))
    holder, key = random.choice(places)
    namesakes = [other[key] for other, name in places if name == key]
    action = random.randrange(6)
    if action == 0:
        del holder[key]
    else:
        holder[key] = json.loads(json.dumps(random.choice(namesakes if action < 3 else _ODD_VALUES)))
    return manifest


def _places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


def _distorted(values, random):
    if values.size and random.random() < 0.7:
        odd = (
            (np.nan, np.inf, -1.0, 0.0, 0.5, 1e6, 1e300)
            if values.dtype.kind == "f"
            else (-5, -1, 0, 1, 3, 10**6)
        )
        values.flat[random.randrange(values.size)] = random.choice(odd)
        return values
    shapes = [values[1:], values[:0], values[None], values.ravel(), values[..., 1:], np.array(1.0)]
    return random.choice([*shapes, values.astype(str), values.astype(object), values > 0])
