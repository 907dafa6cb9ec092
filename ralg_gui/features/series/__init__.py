"""The Series page: lags of the response, and a forecast."""
