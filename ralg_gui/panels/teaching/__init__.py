"""Panels for lecturing and playing."""
