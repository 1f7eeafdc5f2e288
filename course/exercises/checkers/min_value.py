"""Lesson 02: Max and Min as two functions."""

from functools import partial

from course.exercises.common.bugs import MOVES_TWICE, OUTCOME_SIGN
from course.exercises.common.values import twins, value_for_x
from course.exercises.comparing import alone, boards, compare
from course.exercises.evidence import with_replies
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board, Rules
from tictactoe.search.minimax import max_value, min_value

_min_value = partial(twins, picks=(max, min), first=1)

MIN_BUGS = (
    OUTCOME_SIGN.like(*(_min_value(leaves=signs) for signs in ((1, 1), (-1, -1), (-1, 1)))),
    Bug(
        "Min helps Max",
        "Values are Max's, so Min wants the smallest.",
        (_min_value(picks=(max, max)), _min_value(picks=(min, max))),
    ),
    Bug(
        "Max helps Min",
        "Max wants the largest value. The check reaches `my_max_value` through its twin.",
        (_min_value(picks=(min, min)),),
    ),
    MOVES_TWICE.like(*(_min_value(next_turn=turns) for turns in ((1, 1), (0, 0), (0, 1)))),
)


def examine(trial: Trial) -> str:
    cases = alone(board for board in boards(6, unlike=True) if board.to_move == "O")
    # On 3×3 a draw always falls on Min's turn.
    cases.append((Board(Rules.in_a_row(2, 3, 3)).play(1),))
    draw = with_replies(value_for_x, "its value for X, who is Max")
    compare(trial, cases, value_for_x, MIN_BUGS, draw)
    return f"It is right in {len(cases)} different positions with O, as Min, to move."


SOLUTION = (max_value, min_value)
HINTS = (
    "`my_max_value` is the listing above, but calling `my_min_value`. Write that first.",
    "`my_min_value` is its mirror image. It takes the `min`, and it calls `my_max_value`.",
    "On Min's turn, `state.outcome` is Min's result. You must report Max's: negate it.",
)
BY_RESULTS = True
