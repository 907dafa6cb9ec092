"""The Quantiles page: several quantiles of one model."""
