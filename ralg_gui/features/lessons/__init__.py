"""Lessons: the bundled ones, and a teacher's own."""
