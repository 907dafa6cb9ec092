"""What is built on fits: inference, paths and windows."""
