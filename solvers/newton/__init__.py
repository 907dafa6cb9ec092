"""Least squares, and one Newton-type method for every convex criterion."""
