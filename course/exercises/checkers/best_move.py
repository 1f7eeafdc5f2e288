"""Lesson 02: from values to a move."""

from course.exercises.common.bugs import NO_MINUS
from course.exercises.common.values import VALUE_BELOW, optimal_moves
from course.exercises.comparing import AnyOf, alone, boards, compare
from course.exercises.evidence import with_replies
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.judging import solve
from tictactoe.search.minimax import best_move

BEST_MOVE_BUGS = (
    NO_MINUS.like(lambda board: AnyOf(optimal_moves(board, 1))),
    Bug(
        "returning the value, not the move",
        "The answer is the square that has the best value.",
        (solve, lambda board: -solve(board)),
    ),
    Bug(
        "returning a place in the list, not the move",
        "`index` says where the best value stands. The move is at that place in `state.moves`.",
        (lambda board: AnyOf([board.moves.index(move) for move in optimal_moves(board)]),),
    ),
)


def examine(trial: Trial) -> str:
    cases = alone(board for board in boards(7, unlike=True) if board.moves)
    draw = with_replies(solve, VALUE_BELOW)
    compare(trial, cases, lambda board: AnyOf(optimal_moves(board)), BEST_MOVE_BUGS, draw)
    return f"It finds a best move in {len(cases)} different positions."


SOLUTION = (best_move,)
HINTS = (
    "The value of a move, for you, is `-negamax(state.play(move))`.",
    "You want the move with the largest such value, and not the value itself."
    " `max(moves, key=...)` does that, and so does a loop that remembers the best so far.",
)
BY_RESULTS = True
