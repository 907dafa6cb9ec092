"""Tables, reports and scripts as files. No Qt."""
