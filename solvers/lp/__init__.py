"""The simplex machinery for LAD and quantile fits, shared by the methods, the proof and the statistics."""
