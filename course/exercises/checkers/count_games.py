"""Lesson 01: counting the games from a position."""

from functools import cache, partial

from course.exercises.comparing import alone, boards, compare
from course.exercises.evidence import with_replies
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.game.counting import count_games


def _count(board: Board, leaf: int = 1, own: int = 0) -> int:
    below = (_count(board.play(move), leaf, own) for move in board.moves)
    return own + sum(below) if board.moves else leaf


COUNT_BUGS = (
    Bug(
        "a finished game counts as none",
        "From a finished position the game can go exactly one way: it is over. That counts 1.",
        (partial(_count, leaf=0),),
    ),
    Bug(
        "counting positions on the way",
        "Only the ends of games count. An unfinished position adds nothing of its own.",
        (partial(_count, own=1),),
    ),
)


def examine(trial: Trial) -> str:
    cases, reference = alone(boards(7, unlike=True)), cache(count_games)
    compare(trial, cases, reference, COUNT_BUGS, with_replies(reference, "its number of games"))
    return f"It is right in {len(cases)} different positions."


SOLUTION = (count_games,)
HINTS = (
    "Begin with the easy case. If `state.outcome is not None`, in how many ways can it go on?",
    "Otherwise each move leads to `state.play(move)`, a smaller problem of the same kind."
    " Trust your function to count that one.",
    "Add up `my_count_games(state.play(move))` over all of `state.moves`.",
)
BY_RESULTS = True
