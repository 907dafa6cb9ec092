"""One file per panel or dialog."""
