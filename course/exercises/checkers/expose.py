"""Lesson 12: the bug hunt."""

from collections.abc import Callable
from functools import cache

from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.judging import expose, solve


def _planted(skips: Callable[[Board, int], bool]) -> Callable[[Board], float]:
    @cache
    def search(board: Board) -> float:
        moves = [move for move in board.moves if not skips(board, move)] or board.moves
        return max((-search(board.play(move)) for move in moves), default=board.outcome or 0)

    return search


SUSPECTS = {
    "Ash": _planted(lambda board, move: move == board.moves[-1]),
    "Birch": _planted(lambda board, move: False),
    "Cedar": _planted(lambda board, move: 5 in board.moves and move != 5),
    "Elm": _planted(lambda board, move: board.empties > 5 and move % 2 == 0),
}
ACQUITS = Bug("a bug is missed", "Some show only early in the game.")
ACCUSES = Bug(
    "a right answer is blamed", "A board shows a fault only where `search` and `solve` differ."
)
TOO_LARGE = Bug(
    "a smaller case exists", "The smallest case is the one with the fewest `board.empties`."
)


def examine(trial: Trial) -> str:
    # The suspects all go wrong first with a value that is too low.
    hopeful = {"a search that never sees a loss": lambda board: max(solve(board), 0)}
    for name, search in (SUSPECTS | hopeful).items():
        got, smallest = trial.attempt_with(trial.function, search), expose(search)
        if got is None and smallest:
            raise Mistake(f"You found nothing wrong with {name}, but it has a bug.", ACQUITS)
        if not isinstance(got, Board | None):
            raise Mistake(f"For {name} you returned {written(got)}, not a board or None.")
        if got is not None and search(got) == solve(got):
            raise Mistake(f"For {name} you returned {written(got)}, which shows no fault.", ACCUSES)
        if got is not None and smallest and got.empties > smallest.empties:
            told = f"{got.empties} empty squares, where {smallest.empties} are enough"
            raise Mistake(f"Your board for {name} has {told}.", TOO_LARGE)
    return "It exposes each faulty search on a smallest board, and clears the sound one."


SOLUTION = (expose,)
HINTS = (
    "`positions(Board())` lists them all. Compare `search(board)` with `solve(board)`.",
    "Sort them with `key=lambda board: board.empties`, and return the first that differs.",
)
PUZZLE = SUSPECTS
TRIES = 30
