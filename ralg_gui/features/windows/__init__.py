"""The Windows page: the model fitted in windows over long data."""
