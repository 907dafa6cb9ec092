"""The pictures that several features show. Each is a function that returns a `Picture`."""
