"""From a fit to a conclusion: what the analysis pages compute, and how they word and tabulate it."""
