"""Make an edited spec the session's."""

from dataclasses import fields

from ralg_gui.model.spec import Spec
from ralg_gui.state.session import Session


def adopt_spec(session: Session, description: str, spec: Spec) -> None:
    """The session is told only what differs, which decides whether the starting point stays."""
    assert session.regression is not None, "only a regression has a model"
    before, after = session.regression.spec, {each.name: getattr(spec, each.name) for each in fields(spec)}
    session.edit_spec(
        description, **{name: new for name, new in after.items() if new != getattr(before, name)}
    )
