"""The main window, its actions and its theme: wiring only."""
