"""The published experiments, repeated on a screen of their own."""
