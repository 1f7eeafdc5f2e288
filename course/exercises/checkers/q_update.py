"""Lesson 07: the Q update."""

from course.exercises.comparing import compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.learning.qlearning import q_update

UPDATE_BUGS = (
    Bug(
        "alpha is the wrong way round",
        "Alpha is the share of the way to go. With alpha 1 you arrive at the target.",
        (lambda old, target, alpha: target + alpha * (old - target),),
    ),
    Bug(
        "the old value is never let go",
        "A step is a share of the gap to the target. A sum of the targets would grow for ever.",
        (lambda old, target, alpha: old + alpha * target,),
    ),
    Bug(
        "returning only the change",
        "The result is the new Q-value: the old one and the change together.",
        (lambda old, target, alpha: alpha * (target - old),),
    ),
)


def examine(trial: Trial) -> str:
    # Round numbers are the easiest to read. The rest show up rounding, clipping and a skipped step.
    pairs = [(0.2, 1), (0, 1), (0.5, -1), (-0.4, -0.4), (0.3, 0), (0.123, -0.457), (7, -12.5)]
    pairs += [(1 / 3, -2 / 7), (0.0001, 0.0001 / 7)]
    cases = [(*pair, alpha) for pair in pairs for alpha in (0.1, 0.5, 1, 0, 0.003)]
    compare(trial, cases, q_update, UPDATE_BUGS)
    return "It moves the right share of the way, in either direction."


SOLUTION = (q_update,)
HINTS = ("The gap is `target - old`. Add `alpha` times that gap to `old`.",)
BY_RESULTS = True
