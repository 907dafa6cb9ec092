"""The data: the sidebar's response and predictors, the Terms dialog, the Data page and generated data."""
