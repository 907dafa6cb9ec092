import os
import subprocess
import sys
from pathlib import Path

import pytest

HEAD = "from solvers.compiling import kernel\n"
CALLER = HEAD + "from callee import value\n@kernel\ndef twice():\n    return 2 * value()\n"
PROBE = "from caller import twice; print(twice(), len(twice.stats.cache_hits))"


@pytest.mark.parametrize("decorator", ["kernel", "kernel(inner=True)"])
def test_the_cache_serves_until_a_called_kernel_changes(tmp_path, decorator):
    paths = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])])
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": paths}

    def run(value):
        (tmp_path / "callee.py").write_text(f"{HEAD}@{decorator}\ndef value():\n    return {value}\n")
        return subprocess.check_output([sys.executable, "-c", PROBE], env=environment, text=True).split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert [run(1), run(1), run(50)] == [["2", "0"], ["2", "1"], ["100", "0"]]


def test_a_cached_fit_does_not_set_up_the_compiler():
    script = "import sys, solvers; solvers.fit([1, 2, 4], [1, 3, 4]); print('numba.np.linalg' in sys.modules)"
    command, root = [sys.executable, "-c", script], Path(__file__).parents[2]
    subprocess.run(command, cwd=root, check=True, capture_output=True)  # fills the cache
    assert subprocess.check_output(command, cwd=root, text=True).split() == ["False"]
