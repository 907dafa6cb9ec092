"""Exact LAD and quantile fits by descent along nodal lines. The descent itself is in `solvers.lp`."""
