"""Lesson 07: the target against a fixed opponent."""

from course.exercises.common.targets import examine_target, target_bugs
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.learning.qlearning import one_player_target, two_player_target

TARGET_BUGS = (
    *target_bugs(1),
    Bug(
        "subtracting my own value",
        "Here the opponent has already replied, so `step.after` is your turn again, and its value"
        " counts for you.",
        (two_player_target,),
    ),
)


def examine(trial: Trial) -> str:
    return examine_target(trial, 2, one_player_target, TARGET_BUGS)


SOLUTION = (one_player_target,)
HINTS = (
    "If `step.after.outcome is not None`, there is nothing to add to `step.reward`.",
    "Otherwise take `row = table.row(step.after)`, and the largest `row.get(move, 0)` over"
    " `step.after.moves`.",
)
BY_RESULTS = True
