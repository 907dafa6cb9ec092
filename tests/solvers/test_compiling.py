import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from solvers.linalg.products import dot

HEAD = "from solvers.compiling import kernel\n"
CALLER = HEAD + "from callee import value\n@kernel\ndef twice():\n    return 2 * value()\n"
PROBE = "from caller import twice; print(twice(), len(twice.stats.cache_hits))"


@pytest.fixture
def run(tmp_path):
    """Calls a kernel in a new process, and gives its value and whether it came from the cache."""
    paths = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])])
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": paths}
    (tmp_path / "caller.py").write_text(CALLER)

    def run(value=1, decorator="kernel", prelude=""):
        (tmp_path / "callee.py").write_text(f"{HEAD}@{decorator}\ndef value():\n    return {value}\n")
        command = [sys.executable, "-B", "-c", prelude + PROBE]
        return subprocess.check_output(command, env=environment, text=True).split()

    return run


@pytest.mark.parametrize("decorator", ["kernel", "kernel(inner=True)"])
def test_the_cache_serves_until_a_called_kernel_changes(run, decorator):
    assert [run(value, decorator) for value in (1, 1, 50)] == [["2", "0"], ["2", "1"], ["100", "0"]]


def test_a_damaged_cache_is_compiled_again_and_mended(run, tmp_path):
    run()
    for damage in (lambda code: code[: len(code) // 2], lambda code: code[:900] + bytes(900) + code[1800:]):
        for path in (tmp_path / "cache").glob("*/*"):
            path.write_bytes(damage(path.read_bytes()))
        assert run() == ["2", "0"]
    assert run() == ["2", "1"]


def test_kernels_run_with_no_folder_to_write_in(run, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert run() == ["2", "0"]


@pytest.mark.skipif(sys.platform == "win32", reason="fills the disk through a resource limit")
def test_kernels_run_on_a_full_disk_and_after_it(run):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)); "
    assert [run(prelude=full), run()] == [["2", "0"], ["2", "0"]]


def test_a_cached_fit_does_not_set_up_the_compiler():
    script = "import sys, solvers; solvers.fit([1, 2, 4], [1, 3, 4]); print('numba.np.linalg' in sys.modules)"
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    subprocess.run(command, cwd=root, check=True, capture_output=True)  # fills the cache
    assert subprocess.check_output(command, cwd=root, text=True).split() == ["False"]


def test_an_inner_kernel_can_be_called_from_python():
    assert dot(np.array([1.0, 2]), np.array([3.0, 4])) == 11


def test_the_cache_serves_until_a_compiled_method_changes(run, tmp_path):
    loss = "from typing import NamedTuple\nfrom solvers.losses.loss import Loss\n"
    loss += (
        "class Flat(NamedTuple('Flat', [('c', float)]), Loss):\n    def value(self, r):\n        return {}\n"
    )
    probe = "import numpy as np, flat; print(flat.Flat(1.0).total(np.ones(2), np.ones(2))); "
    for value in 3.0, 40.0:
        (tmp_path / "flat.py").write_text(loss.format(value))
        assert float(run(prelude=probe)[0]) == 2 * value
