"""The `ralg` command: a thin face on the window's model. No Qt."""
