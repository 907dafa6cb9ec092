"""The table."""

from ralg_gui.jobs.desk import Desk
from ralg_gui.model.grid import Grid
from ralg_gui.panels.grid_view import GridView


class DataPage(GridView):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._session = desk.session
        desk.session.documentChanged.connect(self._show)
        self._show()

    def _show(self) -> None:
        if self._session.regression is not None:
            table = self._session.regression.dataset.table
            self.show_grid(Grid("Data", table.names, [column.values for column in table.columns]))
