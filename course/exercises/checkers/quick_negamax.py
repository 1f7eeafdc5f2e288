"""Lesson 02: quick wins and slow losses."""

from functools import cache
from itertools import pairwise
from typing import Any

from course.exercises.common.bugs import NO_MINUS
from course.exercises.common.values import VALUE_BELOW, Negamax
from course.exercises.comparing import alone, boards, compare
from course.exercises.evidence import with_replies
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.checks import is_number
from tictactoe.game import Board
from tictactoe.judging import solve
from tictactoe.search.minimax import quick_negamax


def _signed_by_turn(plus: str, draw: int) -> Negamax:
    def score(board: Board) -> float:
        size = 1 + board.empties if board.winner else draw
        return size if board.to_move == plus else -size

    return Negamax(score)


def _bonus_at_top_only(board: Board) -> float:
    return solve(board) if board.outcome is None else quick_negamax(board)


QUICK_BUGS = (
    NO_MINUS.like(Negamax(score=quick_negamax, sign=1)),
    Bug(
        "quick wins signed by whose turn it is, not by who won",
        "The sign comes from `board.outcome` alone, whether X or O is to move.",
        tuple(_signed_by_turn(mark, draw) for mark in "XO" for draw in (0, 1)),
    ),
    Bug(
        "a win on the last square counts as a draw",
        "With no square left, `outcome * empties` is 0, which is a draw's value.",
        (Negamax(lambda board: board.outcome * board.empties),),
    ),
    Bug(
        "the bonus is added, not multiplied",
        "Adding the empty squares would make a quick loss look good. Multiplying keeps the sign.",
        (
            Negamax(lambda board: board.outcome + board.empties),
            Negamax(lambda board: board.outcome + board.empties + 1),
        ),
    ),
    Bug(
        "all wins still count the same",
        "A quick win leaves more `board.empties`, though `board.moves` is empty once the game is"
        " over. The plain `negamax` knows nothing of this.",
        (solve, _bonus_at_top_only),
    ),
)


def _ranks_alike(pairs: set[tuple[float, Any]]) -> bool:
    """Whether another scale, such as 10 less the marks, keeps every comparison and every sign."""
    if not all((got > 0, got < 0) == (v > 0, v < 0) for v, got in pairs):
        return False
    return all(a < b and x < y for (a, x), (b, y) in pairwise(sorted(pairs)))


def examine(trial: Trial) -> str:
    cases, reference = alone(boards(6, unlike=True)), cache(quick_negamax)
    pairs: set[tuple[float, Any]] = set()
    for case in cases:
        got = trial.attempt(*case)
        if is_number(got) and (reference(*case), got) in pairs:
            continue
        if not (is_number(got) and _ranks_alike(pairs := pairs | {(reference(*case), got)})):
            compare(trial, cases, reference, QUICK_BUGS, with_replies(reference, VALUE_BELOW))
    return f"It prefers quick wins and slow losses in {len(cases)} different positions."


SOLUTION = (quick_negamax,)
HINTS = (
    "Copy your negamax. Only the line for finished games changes, and the name it calls.",
    "`board.empties` is large after a quick game. Scale `board.outcome` by it, in such a way"
    " that a win on the very last square is still worth 1.",
)
BY_RESULTS = True
