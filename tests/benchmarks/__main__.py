"""Print the benchmark tables: `python -m tests.benchmarks [TOPIC ...]`."""

import importlib
import os
import sys
from pathlib import Path

# Before numpy loads, so that we and every peer run on one thread.
os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"))

topics = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
chosen = sys.argv[1:] or topics
if not set(chosen) <= set(topics):
    sys.exit(f"The topics are {', '.join(topics)}.")
for topic in chosen:
    importlib.import_module(f"tests.benchmarks.bench_{topic}").main()
