import json

import pytest

from ralg_gui.command.main import main


@pytest.fixture
def fit(capsys):
    def run(*arguments):
        assert main(["fit", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run
