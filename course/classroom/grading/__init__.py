"""Marking the notebooks of a whole class."""
