"""Robust regression and non-smooth minimisation: arrays in, proved results out."""
