"""Slips in Python itself, which look the same in any exercise."""

from __future__ import annotations

from course.exercises.exercise import Bug

RETURNS_NONE = Bug(
    "returning None",
    "For some position, no `return` with an answer is reached. Look for a missing `return`, a"
    " condition that never comes true, or a `None` that is never replaced.",
)
CALLS_ATTRIBUTE = Bug(
    "brackets after something that is not a function",
    "`moves`, `outcome`, `to_move` and `empties` take no brackets. A square is `board[5]`.",
)
LOSES_THE_STATE = Bug(
    "playing from the wrong position",
    "Each move must be played from the same position. `state = state.play(move)` inside a loop"
    " loses it, so give the new one another name.",
)
LIST_FOR_ONE = Bug("a list in place of one answer", "Pick one item from the list, and return that.")
REMEMBERS = Bug(
    "something is kept between calls",
    "Asked the same thing twice, your function answers differently. Keep totals inside the"
    " function, not in a global variable.",
)


def slip_behind(error: BaseException) -> Bug | None:
    message = str(error)
    if "NoneType" in message:
        return RETURNS_NONE
    if isinstance(error, TypeError) and "object is not callable" in message:
        return CALLS_ATTRIBUTE
    if "is already taken" in message or ": the game is over" in message:
        return LOSES_THE_STATE
    return None
