"""The state of a window: its document, runs, playback and background tasks. Qt, but no widgets."""
