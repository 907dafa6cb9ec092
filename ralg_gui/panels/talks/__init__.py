"""Pages for the series, windows and experiments of the two talks."""
