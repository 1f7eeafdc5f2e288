"""An answer that returns something other than the mover's value."""

from __future__ import annotations

from course.exercises import slips
from course.exercises.evidence import copied
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.tracing.sides import FOR_O, FOR_X, WHOLE, read

RETURNS_A_MOVE = Bug(
    "returning a move, not a value",
    "In each position that we tried for it, the result was a legal move. The answer here is what"
    " the position is worth, and `SearchAgent` can choose a move from that.",
)
VALUE_WITH_MOVE = Bug(
    "a value with its move", "The result holds a value and a move. The answer is the value alone."
)


def misreading(trial: Trial) -> Bug | None:
    """For an answer that takes a board first. Its other arguments stay as in the latest call."""
    further = trial.arguments[1:]
    reading = read(lambda: lambda board: trial.attempt(board, *copied(further)), Board())
    values, has_move = reading.values, reading.move_place is not None
    if values is None:
        return RETURNS_A_MOVE if reading.move_place == WHOLE else None
    if has_move and values.place != WHOLE:
        return VALUE_WITH_MOVE
    return {FOR_X: slips.X_SIDE, FOR_O: slips.O_SIDE}.get(values.signs)
