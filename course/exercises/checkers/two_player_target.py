"""Lesson 08: the target in self-play."""

from functools import partial

from course.exercises.common.bugs import ADDS_THEIRS
from course.exercises.common.targets import examine_target, target_bugs, target_like
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.learning.qlearning import one_player_target, two_player_target

TARGET_BUGS = (
    ADDS_THEIRS.like(one_player_target),
    Bug(
        "the opponent is assumed to help",
        "The opponent takes their highest Q, and `-max(...)` is not `max(-...)`.",
        (partial(target_like, sign=-1, pick=min), partial(target_like, sign=1, pick=min)),
    ),
    *target_bugs(-1),
)


def examine(trial: Trial) -> str:
    return examine_target(trial, 1, two_player_target, TARGET_BUGS)


SOLUTION = (two_player_target,)
HINTS = (
    "Start from the listing of `one_player_target`. Whose turn is it in `step.after` now?",
    "What the opponent gains, you lose. One character changes.",
)
BY_RESULTS = True
