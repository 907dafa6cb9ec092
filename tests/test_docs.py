"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest

import solvers
from ralg_gui.command.main import main
from ralg_gui.resources import DOCS
from solvers.methods import METHODS

PAGES = [*sorted(DOCS.rglob("*.md")), DOCS.parent / "README.md"]


def found(pattern):
    return [
        pytest.param(page, match, id=f"{page.stem}-{count}")
        for page in PAGES
        for count, match in enumerate(re.findall(pattern, page.read_text(encoding="utf-8"), re.M | re.S))
    ]


@pytest.mark.parametrize(("page", "code"), found(r"^```python\n(.*?)^```"))
def test_python_example_runs(page, code, qapp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile(code, str(page), "exec"), {"__name__": "example"})


@pytest.mark.parametrize(("page", "arguments"), found(r"^ralg (fit [a-z]+(?: [^\n]*)?)$"))
def test_command_example_succeeds(page, arguments):
    assert main(shlex.split(arguments)) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_page_can_be_reached():
    text = "".join((DOCS / name).read_text(encoding="utf-8") for name in ("index.md", "methods.md"))
    pages = {page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md")} - {"index.md"}
    assert {page for page in pages if f"({page})" not in text} == set()


def test_solvers_exports_every_method_that_the_manual_lists():
    text = (DOCS / "python.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\w+)`", re.search(r"The methods' classes are (.*?)\.", text, re.S)[1])
    assert {getattr(solvers, name) for name in listed} == set(METHODS.values())
