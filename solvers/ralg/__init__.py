"""Shor's r-algorithm, and the subgradient descent that it improves on. Begin with `recurrence`."""
