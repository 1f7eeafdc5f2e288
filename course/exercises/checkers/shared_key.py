"""Lesson 08: filing a move under symmetry."""

from course.exercises.common.bugs import NOT_TURNED, UNMAPPED_MOVE
from course.exercises.comparing import boards, compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.learning import shared_key


def _mapped_backwards(board: Board, move: int) -> tuple[Board, int]:
    standard, where = board.canonical()
    return standard, next(square for square in where if where[square] == move)


KEY_BUGS = (
    UNMAPPED_MOVE.like(lambda board, move: (board.canonical()[0], move)),
    Bug(
        "the move is mapped backwards",
        "`where` already leads from this board's squares to the standard board's.",
        (_mapped_backwards,),
    ),
    NOT_TURNED.like(
        lambda board, move: (board, move), lambda board, m: (board, shared_key(board, m)[1])
    ),
)


def examine(trial: Trial) -> str:
    early = [board for board in reversed(boards()) if board.empties in (6, 7, 8)][::7]
    cases = [(board, move) for board in early for move in board.moves]
    compare(trial, cases, shared_key, KEY_BUGS)
    return f"It turns the board and the move together in {len(cases):,} cases."


SOLUTION = (shared_key,)
HINTS = ("`standard, where = board.canonical()`. The square `move` has gone to `where[move]`.",)
BY_RESULTS = True
