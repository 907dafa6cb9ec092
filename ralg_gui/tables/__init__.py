"""Files and pasted text to typed columns. No Qt."""
