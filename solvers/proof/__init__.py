"""Lower bounds from dual solutions, and the one rule for calling a fit optimal. Begin with `certificate`."""
