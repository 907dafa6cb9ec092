"""The Diagnostics page: outliers, residuals and leverage."""
