"""Choosing the model and the method, running or racing it, and the Solve page that shows it at work."""
