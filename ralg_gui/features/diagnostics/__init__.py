"""The Diagnostics page: residuals and leverage."""
