"""Lesson 04: expectimax."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

from course.exercises.comparing import alone, boards, compare
from course.exercises.exercise import Exercise
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.judging import solve
from tictactoe.search.expectimax import chance_value, expectimax


def _mean(values: list[float]) -> float:
    return sum(values) / len(values)


def _expecting(
    mine: Any = max,
    theirs: Any = _mean,
    leaf: tuple[int, int] = (1, -1),
    signs: tuple[int, int] = (1, 1),
    next_turn: tuple[int, int] = (1, 0),
) -> Callable[[Board], float]:
    """Each pair has my part, and then the opponent's."""

    @cache
    def value(state: Board, turn: int = 0) -> float:
        if state.outcome is not None:
            return leaf[turn] * state.outcome
        below = [signs[turn] * value(state.play(move), next_turn[turn]) for move in state.moves]
        return float((theirs if turn else mine)(below))

    return value


EXPECTING_BUGS = (
    Bug(
        "the opponent still plays its best",
        "This opponent moves at random, so its turn is worth the average of its moves.",
        (solve,),
    ),
    Bug(
        "a sum, not an average",
        "An average is the sum divided by the number of moves.",
        (_expecting(theirs=sum),),
    ),
    Bug(
        "an outcome has the wrong sign",
        "`state.outcome` is the result for the player to move, but both functions report Max's."
        " On Min's turn those two are opposite, and on Max's they are the same.",
        tuple(
            _expecting(leaf=leaf, signs=signs)
            for leaf in ((1, -1), (1, 1), (-1, -1), (-1, 1))
            for signs in ((1, 1), (-1, 1), (1, -1), (-1, -1))
        )[1:],
    ),
    Bug(
        "the same player moves twice",
        "After Min's move it is Max's turn, and after Max's it is Min's.",
        tuple(_expecting(next_turn=turns) for turns in ((0, 0), (1, 1), (0, 1))),
    ),
    Bug(
        "you move at random too",
        "On your own turn you choose the best move. The two kinds of turn alternate.",
        (_expecting(mine=_mean),),
    ),
)


def _examine(trial: Trial) -> str:
    cases = alone(boards(7, unlike=True))
    compare(trial, cases, _expecting(), EXPECTING_BUGS)
    return f"It is right in {len(cases)} different positions."


EXERCISE = Exercise(
    "expectimax",
    _examine,
    (chance_value, expectimax),
    (
        "Go back to `max_value` and `min_value` from lesson 02. `my_expectimax` is `max_value`.",
        "`my_chance_value` is `min_value` with an average in place of the `min`. It still negates"
        " the outcome.",
    ),
    EXPECTING_BUGS,
    by_results=True,
)
