"""The analysis pages and their dialogs."""
