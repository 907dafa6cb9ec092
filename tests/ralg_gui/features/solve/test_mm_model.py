import pytest

from tests.leverage import ROBUSTBASE


def test_mm_is_a_kind_of_model_that_drops_the_penalty_and_is_only_best_found(user):
    user.command("Stack loss")
    model = user.sidebar.model
    user.choose(model.penalty, "Lasso")
    user.choose(model.kind, "MM-estimator")
    user.command("Run")
    assert user.run.result.point == pytest.approx(ROBUSTBASE["stackloss"]["coef"], rel=1e-6)
    assert user.banner.startswith("Best found") and not model.penalty.isVisible()
    # The contours are of the same objective as the run.
    assert user.session.reference.problem.criterion == user.run.fit.criterion

    user.choose(model.kind, "Generalised LAD")
    user.command("Undo")
    assert model.kind.currentText() == "MM-estimator"


def test_mm_is_stepped_and_replayed(user):
    user.command("Stack loss")
    user.choose(user.sidebar.model.kind, "MM-estimator")
    user.command("One iteration")
    user.wait_until(lambda: "Paused" in user.banner)
    user.command("Run")
    for row, words in enumerate(["least robust scale", "less weight on far rows"]):
        user.state.timeline.seek(row)
        user.settle()
        assert words in user.solve.timeline.story.text()
