from dataclasses import replace

import numpy as np
import pytest

from ralg_gui.command.arguments import parse
from ralg_gui.command.fit import load
from ralg_gui.command.request import document_from_arguments
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.document import Document
from ralg_gui.model.replacing import with_new_data
from ralg_gui.model.terms import with_group
from ralg_gui.tables.table import Table
from solvers.inputs import Refusal
from tests.analyst import dialog, edited, open_text
from tests.ledger import assert_reopens_the_same

SCHOOLS = (
    "school,term,pupils,share,x,y\n2,3,1,1,1,2\n1,3,2,2.5,2,3\n,1,3,1,3,7\n"
    "2,,1,1,4,4\n,2,2,1,5,9\n1,3,1,1,7,8\n"
)


def choose_in_dialog(user, role, text):
    user.command("Terms")
    terms = dialog(user)
    user.choose(getattr(terms.roles, role), text)
    user.click(terms.confirm)


def test_the_sidebar_names_the_weights_and_says_what_they_are(user, new_user, tmp_path):
    open_text(user, tmp_path, SCHOOLS)
    panel, roles = user.sidebar.data, user.sidebar.data.roles
    assert not roles.weights.isVisible() and not roles.weights_are.isVisible()
    choose_in_dialog(user, "weights", "pupils")
    assert (roles.weights.currentText(), roles.weights_are.currentText()) == ("pupils", "relative")
    user.choose(roles.weights_are, "counts")
    assert user.session.design.spec.weights_are_counts
    assert_reopens_the_same(user, new_user, tmp_path / "counts.ralg")
    user.choose(roles.weights, "share")
    assert roles.weights_are.currentText() == "relative"
    user.choose(roles.weights_are, "counts")
    assert "“share” is 2.5 in row 3. Counts must be whole numbers" in panel.notice.text()
    user.command("Undo")
    assert not panel.notice.isVisible() and roles.weights_are.currentText() == "relative"
    user.choose(roles.weights, "None")
    assert not roles.weights.isVisible() and not roles.weights_are.isVisible()


def test_a_group_or_a_time_without_lags_leaves_the_rows_as_they_were(user, tmp_path):
    open_text(user, tmp_path, SCHOOLS)
    for name in ("school", "term"):
        user.tick(user.sidebar.data.predictors, name)
    before = user.session.design
    assert (before.spec.time, before.spec.group, before.problem.n) == (None, None, 6)
    for role, name in (("group", "school"), ("time", "term")):
        choose_in_dialog(user, role, name)
        after = user.session.design
        assert getattr(user.sidebar.data.roles, role).value == name and not after.spec.group_is_found
        assert np.array_equal(after.rows, before.rows) and np.array_equal(after.problem.X, before.problem.X)
    assert after.members().tolist() == [1, 0, 2, 1, 3, 0]


def test_a_found_group_becomes_the_users_own_only_by_being_chosen(user):
    user.command("Grunfeld")
    choose_in_dialog(user, "weights", "capital")
    assert user.session.regression.spec.group_is_found
    user.choose(user.sidebar.data.roles.group, "firm")
    assert not user.session.regression.spec.group_is_found
    user.command("Undo")
    assert user.session.regression.spec.group_is_found


def test_replaced_data_keep_how_the_group_came_for_as_long_as_they_have_it():
    found = edited("grunfeld", lambda spec: replace(spec, terms=spec.terms[:1]))
    chosen, table = replace(found, spec=with_group(found.spec, "firm")), found.dataset.table
    no_firms = Table(tuple(each for each in table.columns if each.name != "firm"), table.row_numbers)
    assert with_new_data(found, found.dataset).spec.group_is_found
    assert not with_new_data(chosen, found.dataset).spec.group_is_found
    assert not with_new_data(found, Dataset("new", no_firms)).spec.group_is_found


def spec_of(*options, saved=None):
    """Of the Grunfeld example, or of a project with these data."""
    arguments = parse(["fit", "grunfeld", *options])
    return (load(arguments) if saved is None else document_from_arguments(saved, arguments)).regression.spec


@pytest.mark.parametrize("options", [(), ("--y", "value"), ("--time", "year")])
def test_the_command_calls_a_group_found_unless_someone_named_it(options):
    chosen = edited("grunfeld", lambda spec: with_group(spec, "firm"))
    assert spec_of(*options).group_is_found and spec_of(*options, saved=chosen.dataset).group_is_found
    for spec in spec_of(*options, "--group", "firm"), spec_of(*options, saved=Document(chosen)):
        assert (spec.group, spec.group_is_found) == ("firm", False)
    assert not spec_of(*options, "--group", "none").group_is_found


def test_the_command_takes_weights_as_counts_only_when_told_of_that_column():
    assert not spec_of("--weights", "year").weights_are_counts
    counts = spec_of("--weights", "year", "--weights-are", "counts")
    saved = Document(edited("grunfeld", lambda _: counts))
    assert counts.weights_are_counts and spec_of(saved=saved).weights_are_counts
    assert not spec_of("--weights", "value", saved=saved).weights_are_counts
    assert not spec_of("--weights-are", "relative", saved=saved).weights_are_counts
    with pytest.raises(Refusal, match="Add --weights"):
        spec_of("--weights-are", "counts")
