"""Bitboards: all of one player's marks in one number, with a bit for each square.

A whole line is then tested in one step: it is filled if marks & line == line. Arthur Samuel kept
boards so, in "Some studies in machine learning using the game of checkers" (1959). Lesson 10.
"""

from collections.abc import Sequence


def to_bits(squares: Sequence[int]) -> int:
    """One number, in which bit s is 1 for each square s."""
    return sum(1 << square for square in squares)


def has_line(marks: int, lines: Sequence[int]) -> bool:
    """Whether these marks fill one of the lines. All are given as bits."""
    return any(marks & line == line for line in lines)
