import numpy as np
import pytest


def test_minimise_a_function(user):
    user.command("Minimise a function")
    user.command("Run")
    assert user.run.result.objective == pytest.approx(-0.841408, abs=1e-6)
    assert "above the known minimum" in user.banner and "slice" in user.solve.surface.canvas.picture.title
    fields = user.sidebar.function.form.fields
    user.choose(fields["name"], "Smooth ravine")
    user.type(fields["dimension"], "3")
    user.command("Run")
    assert user.run.result.point == pytest.approx(np.ones(3), abs=1e-4)
