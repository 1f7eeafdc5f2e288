"""Lesson 02: negamax."""

from course.exercises.common.bugs import NO_MINUS
from course.exercises.common.values import VALUE_BELOW, Negamax
from course.exercises.comparing import alone, boards, compare
from course.exercises.evidence import with_replies
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.judging import solve
from tictactoe.search.minimax import negamax

NEGAMAX_BUGS = (
    NO_MINUS.like(Negamax(sign=1)),
    Bug(
        "the outcome is negated",
        "`state.outcome` already belongs to the player who would move next.",
        (Negamax(score=lambda state: -state.outcome),),
    ),
    Bug(
        "taking the worst move",
        "The best move has the largest value for you, and `-max(...)` is not `max(-...)`.",
        (Negamax(pick=min),),
    ),
)


def examine(trial: Trial) -> str:
    cases = alone(boards(7, unlike=True))
    compare(trial, cases, solve, NEGAMAX_BUGS, with_replies(solve, VALUE_BELOW))
    return f"It is right in {len(cases)} different positions, with X or O to move."


SOLUTION = (negamax,)
HINTS = (
    "A finished state needs no search: `state.outcome` is its value for the player to move.",
    "`my_negamax(state.play(move))` is how good that move leaves things for the opponent."
    " How good is it for you?",
    "Return the largest of `-my_negamax(state.play(move))` over `state.moves`.",
)
BY_RESULTS = True
