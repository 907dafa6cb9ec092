import os
import subprocess
import sys
from pathlib import Path

HEAD = "from solvers.compiling import kernel\n"
CALLER = HEAD + "from callee import value\n@kernel\ndef twice():\n    return 2 * value()\n"
PROBE = "from caller import twice; print(twice(), len(twice.stats.cache_hits))"


def test_the_cache_serves_until_a_called_kernel_changes(tmp_path):
    paths = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])])
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": paths}

    def run(value):
        (tmp_path / "callee.py").write_text(f"{HEAD}@kernel\ndef value():\n    return {value}\n")
        return subprocess.check_output([sys.executable, "-c", PROBE], env=environment, text=True).split()

    (tmp_path / "caller.py").write_text(CALLER)
    assert [run(1), run(1), run(50)] == [["2", "0"], ["2", "1"], ["100", "0"]]
