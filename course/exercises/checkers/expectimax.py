"""Lesson 04: expectimax."""

from functools import partial
from itertools import product
from statistics import fmean

from course.exercises.common.bugs import MOVES_TWICE, OUTCOME_SIGN
from course.exercises.common.values import twins
from course.exercises.comparing import alone, boards, compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.judging import solve
from tictactoe.search.expectimax import chance_value, expectimax

_expecting = partial(twins, picks=(max, fmean))
WRONG_SIGNS = [
    _expecting(leaves=leaves, signs=signs)
    for leaves, signs in product(product((1, -1), (1, -1)), repeat=2)
    if (leaves, signs) != ((1, -1), (1, 1))
]

EXPECTING_BUGS = (
    Bug(
        "the opponent still plays its best",
        "This opponent moves at random, so its turn is worth the average of its moves.",
        (solve,),
    ),
    Bug(
        "a sum, not an average",
        "An average is the sum divided by the number of moves.",
        (_expecting(picks=(max, sum)),),
    ),
    OUTCOME_SIGN.like(*WRONG_SIGNS),
    MOVES_TWICE.like(*(_expecting(next_turn=turns) for turns in ((0, 0), (1, 1), (0, 1)))),
    Bug(
        "you move at random too",
        "On your own turn you choose the best move. The two kinds of turn alternate.",
        (_expecting(picks=(fmean, fmean)),),
    ),
)


def examine(trial: Trial) -> str:
    cases = alone(boards(7, unlike=True))
    compare(trial, cases, _expecting(), EXPECTING_BUGS)
    return f"It is right in {len(cases)} different positions."


SOLUTION = (chance_value, expectimax)
HINTS = (
    "Go back to `max_value` and `min_value` from lesson 02. `my_expectimax` is `max_value`.",
    "`my_chance_value` is `min_value` with an average in place of the `min`. It still negates"
    " the outcome.",
)
BY_RESULTS = True
