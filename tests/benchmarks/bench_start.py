"""How soon a fresh process is of use: the window, the very first fit, and the command beside statsmodels."""

import importlib.util
import os
import subprocess
import sys
import tempfile
import time

from tests.benchmarks.harness import best_time, duration, print_table
from tests.oracles import DATA

ENGEL = str(DATA / "reference" / "engel.csv")

# Runs the real entry point, and reports the first paint and the first fit.
WINDOW = """
import os, sys, time
from ralg_gui.app import main, startup
from PySide6.QtCore import QTimer

def launch(application, settings, launch=startup.launch):
    window = launch(application, settings)
    QTimer.singleShot(0, lambda: print(time.time(), flush=True))
    window.state.session.opened.connect(lambda: QTimer.singleShot(0, window.commands["run"].trigger))
    runs = window.state.runs
    runs.changed.connect(lambda: runs.current and (print(time.time(), flush=True), os._exit(0)))
    return window

startup.launch = launch
main.main()
"""
COMMAND = "import sys; from ralg_gui.command.main import main; sys.exit(main())"
STATSMODELS = """
import sys, pandas as pd, statsmodels.api as sm
data = pd.read_csv(sys.argv[1])
print(sm.QuantReg(data.foodexp, sm.add_constant(data.income)).fit().summary())
"""


def python(script, *arguments, **environment):
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, check=True).stdout


def window_rows():
    with tempfile.TemporaryDirectory() as home:
        folders = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CONFIG_HOME", "RALG_GUI_STATE"], home)
        for start in ("The very first", "Later"):
            began = time.time()
            moments = python(WINDOW, ENGEL, QT_QPA_PLATFORM="offscreen", **folders).split()
            yield start, *(duration(float(moment) - began) for moment in moments)
            python("from ralg_gui.app.startup import Driver, warm_up; warm_up(Driver())", **folders)


def main():
    print_table("Starting the window on Engel", ["Start", "Window on screen", "First fit"], window_rows())
    ours, _ = best_time(lambda: python(COMMAND, "fit", ENGEL), seconds=4)
    row = [duration(ours), "not installed", ""]
    if importlib.util.find_spec("statsmodels"):
        theirs, _ = best_time(lambda: python(STATSMODELS, ENGEL), seconds=4)
        row[1:] = duration(theirs), f"{theirs / ours:.2f}×"
    print_table("A whole process on Engel", ["`ralg fit`", "statsmodels script", "Ratio"], [row])
