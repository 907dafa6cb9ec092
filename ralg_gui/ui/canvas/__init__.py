"""The widget that draws any `Picture`, and its parts."""
