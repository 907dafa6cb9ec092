"""The pictures of the analysis pages."""
