"""The program as a whole: its start, and the list of features that make its window."""
