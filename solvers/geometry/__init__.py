"""The objective as a landscape: planes through it, its surface and its nodal lines."""
