"""One name for each run, which says what sets it apart from the others.

A name has two parts. The first tells the run's problem from the other problems, and is left out if there is
only one. The second tells its solver from the others on that problem, and is left out if there is none.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document, Subject
from ralg_gui.model.method_titles import base_title, method_title, setting
from solvers.functions import ConvexFunction
from solvers.method import Method
from solvers.wording import counted, listed, number

_PART_END = re.compile(r" · |, (?![^(]*\))")  # not a comma in brackets
_MOST_NAMED = 3  # terms or rows; more are counted


class Titled(NamedTuple):
    document: Document
    method: Method  # the one that ran
    name: str | None = None  # the user's own, which is kept


def run_titles(runs: Sequence[Titled]) -> list[str]:
    """Runs that would still have one name are numbered, in their order."""
    problems = _grouped(runs, lambda run: _problem_key(run.document.subject))
    subjects = [runs[group[0]].document.subject for group in problems]
    titles = [""] * len(runs)
    for group, problem in zip(problems, _problem_words(subjects), strict=True):
        is_alone = len(group) == 1 and bool(problem)
        for at, solver in zip(group, _solver_words([runs[at] for at in group]), strict=True):
            titles[at] = runs[at].name or " · ".join(filter(None, [problem, "" if is_alone else solver]))
    seen: Counter[str] = Counter()
    for at, title in enumerate(titles):
        seen[title] += 1
        titles[at] = title if seen[title] == 1 else f"{title} ({seen[title]})"
    return titles


def factored(titles: Sequence[str]) -> tuple[str, list[str]]:
    """The whole parts with which all of several titles begin, and what is left of each: for a legend."""
    ends = [match.end() for match in _PART_END.finditer(titles[0])] if len(titles) > 1 else []
    start = max(
        (end for end in ends if all(title.startswith(titles[0][:end]) for title in titles)), default=0
    )
    return titles[0][:start].rstrip(" ·,") if start else "", [title[start:] for title in titles]


def _problem_key(subject: Subject | None) -> Hashable:
    if isinstance(subject, Regression):
        return subject.dataset.table, subject.dataset.excluded, subject.spec
    return subject


def _grouped[Item](items: Sequence[Item], key: Callable[[Item], Hashable]) -> list[list[int]]:
    """The positions of the items that share each key."""
    groups = defaultdict(list)
    for at, item in enumerate(items):
        groups[key(item)].append(at)
    return list(groups.values())


def _differing(descriptions: Sequence[Sequence[str]]) -> list[list[str]]:
    """Each description has a phrase for every aspect. Keep those of the aspects in which some differ."""
    aspects = [aspect for aspect in zip(*descriptions, strict=True) if len(set(aspect)) > 1]
    return [[aspect[at] for aspect in aspects if aspect[at]] for at in range(len(descriptions))]


def _problem_words(subjects: Sequence[Subject | None]) -> list[str]:
    if len(subjects) == 1:
        return [""]
    functions = [each for each in subjects if isinstance(each, ConvexFunction)]
    regressions = [each for each in subjects if isinstance(each, Regression)]
    aspects = zip(regressions, _term_words(regressions), _data_words(regressions), strict=True)
    of_regressions = iter(_differing([_regression_aspects(*each) for each in aspects]))
    of_functions = iter(_differing([_function_aspects(each) for each in functions]))

    def words(subject: Subject | None) -> str:
        if isinstance(subject, Regression):
            return f"{subject.spec.criterion.name} {', '.join(next(of_regressions))}"
        return f"{subject.title} {', '.join(next(of_functions))}" if subject else ""

    return [words(subject).strip() for subject in subjects]


def _function_aspects(function: ConvexFunction) -> list[str]:
    is_ravine = "ravine" in function.name
    return [
        f"in {counted(function.dimension, 'variable')}" if is_ravine else "",
        f"of steepness {number(function.steepness)}" if is_ravine else "",
    ]


def _regression_aspects(regression: Regression, terms: str, data: str) -> list[str]:
    spec, dataset, criterion = regression.spec, regression.dataset, regression.spec.criterion
    excluded = f"without {counted(len(dataset.excluded), 'row')}"
    if len(dataset.excluded) == 1:
        excluded = f"without {dataset.row_name(min(dataset.excluded))}"
    return [
        f"of {spec.response.name}",
        terms,
        "" if spec.intercept else "with no intercept",
        f"{'with counts in' if spec.weights_are_counts else 'weighted by'} {spec.weights}"
        if spec.weights
        else "",
        f"grouped by {spec.group}" if spec.group else "",
        f"along {spec.time or 'the rows'}" if spec.time or spec.rows_are_series else "",
        "unstandardised" if criterion.lam and not criterion.standardize else "",
        f"at s = {number(criterion.rho_scale)}" if criterion.rho_scale else "",
        data,
        excluded if dataset.excluded else "on all rows",
    ]


def _term_words(regressions: Sequence[Regression]) -> list[str]:
    """By the shortest of three lists: what it has beyond the shared terms, what it lacks, and what it has."""
    models = [[term.name for term in each.spec.terms] for each in regressions]
    counts = Counter(name for names in models for name in names)

    def words(names: list[str]) -> str:
        own = set(names)
        lists = {
            "on": names,
            "with": [name for name in names if counts[name] < len(models)],
            "without": [name for name in counts if name not in own],
        }
        word = min(lists, key=lambda word: len(lists[word]) or _MOST_NAMED + 1)
        if 0 < len(lists[word]) <= _MOST_NAMED:
            return f"{word} {listed(lists[word])}"
        return f"on {counted(len(names), 'term')}"

    return list(map(words, models))


def _data_words(regressions: Sequence[Regression]) -> list[str]:
    """The data's name, or where edits have made several tables of one name, their order."""
    tables = list(dict.fromkeys(each.dataset.table for each in regressions))
    if len({each.dataset.name for each in regressions}) >= len(tables):
        return [f"in {each.dataset.name}" for each in regressions]
    return [f"in version {tables.index(each.dataset.table) + 1} of the data" for each in regressions]


def _solver_words(runs: Sequence[Titled]) -> list[str]:
    """The method, with the settings and the start in which it differs from other runs of that method."""
    methods = _grouped(runs, lambda run: base_title(run.method))
    words = [""] * len(runs)
    for group in methods:
        details = _differing([_solver_aspects(runs[at]) for at in group])
        for at, differences in zip(group, details, strict=True):
            method = runs[at].method
            words[at] = ", ".join([base_title(method), *differences]) if differences else method_title(method)
    return words


def _solver_aspects(run: Titled) -> list[str]:
    start = run.document.start
    shown = [number(value, 3) for value in start or ()]
    return [
        *(setting(run.method, name) for name in run.method.parameters()),
        f"from ({', '.join(shown if len(shown) < 3 else [*shown[:2], '…'])})" if start else "",
        "chosen automatically" if run.document.method != run.method else "",
    ]
