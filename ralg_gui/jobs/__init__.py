"""Background work, undo and playback. Qt, but no widgets."""
