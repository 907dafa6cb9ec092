"""Minimising a function in place of fitting data."""
