"""Answers the window's questions about files."""

from PySide6.QtWidgets import QFileDialog

from tests.user import LEFT


def choose_file(monkeypatch, path):
    """Every file dialog gives `path`, or is cancelled. Returns a list of the places where they opened."""
    places = []

    def choose(_parent, _title, place, _filter):
        places.append(place)
        return str(path or ""), ""

    monkeypatch.setattr(QFileDialog, "getOpenFileName", choose)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", choose)
    return places


def answer(user, text):
    """Press a button of the message box, and return what the box said."""
    box = user.message()
    said = box.text()
    standard = {box.standardButton(each).name.lower(): each for each in box.buttons()}
    named = {each.text().replace("&", "").lower(): each for each in box.buttons()}
    user.qtbot.mouseClick((standard | named)[text.lower()], LEFT)
    user.settle()
    return said
