"""Endless practice by hand, with feedback."""

from course.drills.view import drill

__all__ = ["drill"]
