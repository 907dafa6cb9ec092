"""The ralg-gui desktop app and its command."""
