"""Pictures of the methods from inside."""
