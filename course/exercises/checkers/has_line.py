"""Lesson 10: a win test on bits."""

from course.exercises.comparing import compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Rules
from tictactoe.search.bitboards import has_line, to_bits


class Bits(int):
    """A number that a message shows in binary, as the lesson does."""

    def __repr__(self) -> str:
        return f"{self:#012b}"


LINE_BUGS = (
    Bug(
        "touching a line counts as filling it",
        "`marks & line` is non-zero if any square is shared. A win shares them all.",
        (lambda marks, lines: any(marks & line for line in lines),),
    ),
    Bug(
        "other marks spoil the test",
        "A winner has marks off the line too.",
        (
            lambda marks, lines: marks in lines,
            lambda m, lines: any(m & line == m for line in lines),
        ),
    ),
)


def examine(trial: Trial) -> str:
    lines = [Bits(to_bits(line)) for line in Rules.in_a_row().lines]
    cases = [(Bits(marks), lines) for marks in range(2, 1024, 2)]
    fours = [Bits(to_bits(line)) for line in Rules.in_a_row(2, 4, 4).lines]
    compare(trial, cases + [(marks, fours) for marks, _ in cases[:255]], has_line, LINE_BUGS)
    return f"It is right for all {len(cases)} ways to put marks on the board, and for longer lines."


SOLUTION = (has_line,)
HINTS = ("`marks & line` keeps the squares that are in both. When is that the whole line?",)
