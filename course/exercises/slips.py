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
    "`moves`, `outcome` and `to_move` take no brackets, and a square is `board[5]`. If it is an"
    " argument that you call, check that every call passes all the arguments, in order.",
)
LOSES_THE_STATE = Bug(
    "playing from the wrong position",
    "Each move must be played from the same position. `state = state.play(move)` inside a loop"
    " loses it, so give the new one another name.",
)
LIST_FOR_ONE = Bug("a list in place of one answer", "Pick one item from the list, and return that.")
REMEMBERS = Bug(
    "the answer changes from call to call",
    "Asked the same thing twice, your function answers differently. Nothing here needs chance, and"
    " totals belong inside the function, not in a global variable.",
)


NODE_FOR_STATE = Bug("a node is not a state", "A node's position is `node.state`.")


def slip_behind(error: BaseException) -> Bug | None:
    message = str(error)
    if isinstance(error, AttributeError) and message.startswith("'Node' object"):
        return NODE_FOR_STATE
    if "NoneType" in message:
        return RETURNS_NONE
    if isinstance(error, TypeError) and "object is not callable" in message:
        return CALLS_ATTRIBUTE
    if "is already taken" in message or ": the game is over" in message:
        return LOSES_THE_STATE
    return None
