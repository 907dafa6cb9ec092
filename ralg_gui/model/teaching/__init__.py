"""What the methods do at each step, and the lessons."""
