"""The Predict page: predictions for typed values, or for the rows of another file."""
