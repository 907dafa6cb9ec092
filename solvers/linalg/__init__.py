"""The linear algebra that the methods, the proof and the statistics share."""
