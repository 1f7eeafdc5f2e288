"""Bugs that several exercises name. Each exercise adds its own wrong versions."""

from __future__ import annotations

from course.exercises.mistakes import Bug

WRONG_WINDOW = Bug(
    "window not negated or not swapped",
    "For the opponent every number has the other sign, and your floor is their ceiling.",
)
BROADCAST = Bug(
    "a (B,1) against (B) broadcast",
    "A column of B numbers combined with a row of B numbers silently makes B × B of them. A"
    " tensor's `.shape` tells which it is.",
)
NO_MINUS = Bug(
    "a missing minus sign",
    "The next state's value belongs to the opponent, who moves there. Yours is minus that.",
)
UNSEEN = Bug(
    "unseen moves not counted as 0",
    "A row lists only the moves tried so far. Every other legal move is worth 0.",
)
IGNORES_RNG = Bug(
    "chance from somewhere else",
    "A seed repeats a run only if all its chance comes from the `rng` that was passed in.",
)
