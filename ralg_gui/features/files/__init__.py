"""Opening tables, examples and projects; saving projects; and recovering unsaved work after a crash."""
