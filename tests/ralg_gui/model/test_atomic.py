import os
import subprocess
import sys
from pathlib import Path

import pytest

from ralg_gui.model.atomic import atomic_path
from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.project import Project, read_project, write_project

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and resource limits")

SAVER = """
import sys, time
from pathlib import Path
import numpy as np
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.project import Project, write_project
from ralg_gui.model.spec import default_spec
from ralg_gui.tables.table import Table
from solvers.driver import Driver

class Halting(Driver):
    def report(self, message, fraction=None):
        if fraction > 0.3:
            print("half way", flush=True)
            time.sleep(60)

table = Table.of_numbers({name: np.arange(1e5) for name in "abc"})
project = Project(Document(Regression(Dataset("new", table), default_spec(table))))
write_project(project, Path(sys.argv[1]), Halting())
"""


@pytest.fixture
def old(tmp_path):
    write_project(Project(Document(examples()["wages"].load(), notes="old")), tmp_path / "work.ralg")
    return tmp_path / "work.ralg"


def test_a_kill_in_mid_save_leaves_the_old_file_whole(old):
    before = old.read_bytes()
    command = [sys.executable, "-c", SAVER, str(old)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parents[3]) as saver:
        assert saver.stdout.readline() == "half way\n"
        saver.kill()
    assert max(each.stat().st_size for each in old.parent.iterdir()) > 800_000
    assert old.read_bytes() == before


@posix_only
def test_a_disk_that_fills_leaves_the_old_file_whole(old):
    import resource

    larger = Project(Document(examples()["grunfeld"].load()))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (5_000, usual[1]))
    try:
        with pytest.raises(ValueError, match=r"“work\.ralg” could not be saved.*too large"):
            write_project(larger, old)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert read_project(old).document.notes == "old"
    assert list(old.parent.iterdir()) == [old]


def test_a_missing_folder_and_a_folder_in_the_way_are_named(tmp_path):
    for path, cause in ((tmp_path / "gone" / "a.csv", "gone"), (tmp_path, "not an ordinary file")):
        with pytest.raises(ValueError, match=cause), atomic_path(path):
            pass


@posix_only
def test_a_link_stays_a_link_and_a_private_file_private(tmp_path):
    target, link = tmp_path / "a.csv", tmp_path / "link.csv"
    target.touch(0o600)
    link.symlink_to(target)
    with atomic_path(link) as temporary:
        temporary.write_text("new")
    assert link.is_symlink() and target.read_text() == "new"
    assert target.stat().st_mode & 0o777 == 0o600
