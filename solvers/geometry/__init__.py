"""What is drawn of the objective: planes through it, its surface and its nodal lines."""
