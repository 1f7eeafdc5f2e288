"""What a lesson's exercises use: stubs, checks, and solutions on request."""

from course.exercises.checking import check, once_written, puzzle, solution
from course.exercises.exercise import Unsolved

__all__ = ["Unsolved", "check", "once_written", "puzzle", "solution"]
