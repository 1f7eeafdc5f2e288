"""Lesson 01: who has filled a line."""

from functools import partial
from typing import Any

from course.exercises.comparing import alone, boards, boards_in_order, compare
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board, winner
from tictactoe.game.state import Wrapper

BORROWED = Bug("asking the board", "The exercise is to work it out from the lines and the marks.")


class _MarksOnly(Wrapper):
    def __init__(self, inner: Board) -> None:
        self.inner = inner

    def __getattr__(self, name: str) -> Any:
        if name in ("winner", "outcome", "winning_lines"):
            raise Mistake(f"`board.{name}` knows the answer already.", BORROWED)
        return getattr(self.inner, name)


def _first_filled(board: Board, marks: str, empty: str | None = None) -> str | None:
    for line in board.rules.lines:
        found = {board[square] for square in line}
        if len(found) == 1 and found <= set(marks):
            return empty if found == {"."} else found.pop()
    return None


def _without_diagonals(board: Board) -> str | None:
    straight = [line for line in board.rules.lines if line not in ((1, 5, 9), (3, 5, 7))]
    return next((m for m in "XO" for line in straight if all(board[s] == m for s in line)), None)


def _by_last_square(board: Board) -> str | None:
    return next((board[line[-1]] for line in board.rules.lines if board[line[-1]] != "."), None)


WINNER_BUGS = (
    Bug(
        "three empty squares count as a line",
        'Three dots are equal too, but only three of "X" or of "O" win.',
        (partial(_first_filled, marks="XO.", empty="."), partial(_first_filled, marks="XO.")),
    ),
    Bug(
        "only one player can win",
        "Three of either mark win.",
        (partial(_first_filled, marks="X"), partial(_first_filled, marks="O")),
    ),
    Bug(
        "no line is ever found",
        "A line holds the squares' numbers. The mark on one is `board[square]`, a capital letter.",
        (lambda board: None,),
    ),
    Bug(
        "only one square of the line is tested",
        'In Python, `a and b and c == "X"` compares only `c`.',
        (_by_last_square,),
    ),
    Bug("missing the diagonals", "`board.rules.lines` has all eight lines.", (_without_diagonals,)),
)


def examine(trial: Trial) -> str:
    compare(trial, alone(map(_MarksOnly, boards_in_order())), winner, WINNER_BUGS)
    return f"It is right in all {len(boards()):,} positions."


SOLUTION = (winner,)
HINTS = (
    "Loop over `board.rules.lines`. Each line is a tuple of three squares, such as (1, 2, 3).",
    "`[board[square] for square in line]` gives a line's marks. Which two lists mean a win?",
    "Return the mark as soon as a line is won. Return None only after the loop has ended.",
)
