import pytest

from ralg_gui.features.experiments.screen import ExperimentScreen
from solvers.experiments import EXPERIMENTS
from solvers.experiments.experiment import STOPPED_NOTE


@pytest.mark.parametrize("kind", EXPERIMENTS, ids=lambda kind: kind.__name__)
def test_experiment_starts_with_one_click_and_stops_with_what_it_has(user, kind):
    user.command(kind.title, settle=False)
    screen = user.window.findChild(ExperimentScreen)
    user.wait_until(lambda: len(screen.table.grid))
    user.command("Stop")
    assert screen.isVisible() and STOPPED_NOTE in screen.table.grid.notes
    user.click(screen.back)
    assert user.window.welcome.isVisible()
