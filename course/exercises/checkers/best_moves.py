"""Lesson 03: honest ties at the root."""

from math import inf

from course.exercises.common.bugs import NO_MINUS
from course.exercises.common.values import VALUE_BELOW, optimal_moves
from course.exercises.comparing import InAnyOrder, alone, boards, compare
from course.exercises.evidence import with_replies
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.judging import solve
from tictactoe.search.alphabeta import alphabeta, best_moves


def _ties_on_bounds(board: Board, fail_hard: bool = False) -> InAnyOrder:
    best, values = -inf, {}
    for move in board.moves:
        value = -alphabeta(board.play(move), -inf, -best)
        values[move] = max(value, best) if fail_hard else value
        best = max(best, value)
    return InAnyOrder([move for move in values if values[move] == best])


TIE_BUGS = (
    Bug(
        "a bound taken as a tie at the root",
        "With a narrowed window, a value equal to the best means only “no better”. The move may"
        " be far worse.",
        (_ties_on_bounds, lambda board: _ties_on_bounds(board, fail_hard=True)),
    ),
    NO_MINUS.like(lambda board: InAnyOrder(optimal_moves(board, 1))),
    Bug(
        "only one of the best moves",
        "Several moves can tie for the best value, and the list holds them all.",
        (
            lambda board: optimal_moves(board)[:1],
            lambda board: optimal_moves(board)[-1:],
            lambda board: optimal_moves(board)[0],
        ),
    ),
)


def examine(trial: Trial) -> str:
    cases = alone(board for board in boards(7)[::3] if board.moves)
    draw = with_replies(solve, VALUE_BELOW)
    compare(trial, cases, lambda board: InAnyOrder(optimal_moves(board)), TIE_BUGS, draw)
    return f"It lists exactly the best moves in {len(cases):,} positions."


SOLUTION = (best_moves,)
HINTS = (
    "A value is exact when it lies strictly inside the window. Which window holds every value?",
    "Call `alphabeta(state.play(move))` with no window at all. It still prunes further down.",
    "Put each move's value in a dict, find the largest, and list the moves that have it.",
)
BY_RESULTS = True
