"""What the user is working on, as immutable values. No Qt."""
