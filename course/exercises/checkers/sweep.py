"""Lesson 07: a sweep of value iteration."""

from collections.abc import Callable
from random import Random
from statistics import fmean
from typing import Any

from course.exercises.comparing import agrees, first_bug, outcome_of
from course.exercises.evidence import picture_of_case, written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.python_mistakes import slip_behind
from course.exercises.trial import Raised, Trial
from tictactoe.errors import explain
from tictactoe.game import Board
from tictactoe.learning import World
from tictactoe.learning.value_iteration import Values, move_value, sweep

Term = Callable[[float, float, float, float], float]


def _sweeping(
    term: Term = lambda chance, reward, gamma, value: chance * (reward + gamma * value),
    pick: Callable[[list[float]], float] = max,
    look: Callable[[Any, Board], float] = lambda values, after: values.get(after, 0),
) -> Callable[..., dict[Board, float]]:
    def swept(world: World, values: Values, gamma: float) -> dict[Board, float]:
        def worth(board: Board, move: int) -> float:
            outcomes = world.outcomes(board, move)
            return sum(term(p, reward, gamma, look(values, after)) for p, reward, after in outcomes)

        return {board: pick([worth(board, m) for m in board.moves]) for board in world.states}

    return swept


SWEEP_BUGS = (
    Bug(
        "the chances are ignored",
        "The chance multiplies the reward and the next value alike.",
        (_sweeping(lambda p, r, g, v: r + g * v), _sweeping(lambda p, r, g, v: p * r + g * v)),
    ),
    Bug(
        "the reward is discounted too",
        "The reward comes now. Only the next board's value is multiplied by `gamma`.",
        (_sweeping(lambda p, r, g, v: p * g * (r + v)),),
    ),
    Bug(
        "a finished game has no entry",
        "Nothing more can be won after the end, so a finished board is worth 0. It is not in"
        " `values`.",
        (_sweeping(look=lambda values, after: values[after]),),
    ),
    Bug(
        "the next value is subtracted",
        "The opponent has already replied, so the next board is yours again, and its value counts"
        " for you.",
        (_sweeping(lambda p, r, g, v: p * (r - g * v)),),
    ),
    Bug(
        "averaging over my own moves",
        "The world's moves are averaged, but you choose the best of your own.",
        (_sweeping(pick=fmean), _sweeping(pick=sum)),
    ),
)


def examine(trial: Trial) -> str:
    world, rng = World("random", Board.parse("X.O/.X./...")), Random(0)
    values = {board: rng.randint(-9, 9) / 10 for board in world.states}
    trial.require(_check, trial, world, values, sweep(world, values, 0.9))
    return f"One sweep gives the right value to all {len(values)} states of a small world."


def _check(trial: Trial, world: World, values: Values, wanted: Values) -> None:
    got = trial.attempt(world, given := dict(values), 0.9)
    if given != values:
        raise Mistake("Your sweep changed `values`. Leave it alone, and fill a new dict.")
    if agrees(got, wanted):
        return
    trial.explaining()
    bug = first_bug(SWEEP_BUGS, lambda wrong: agrees(got, outcome_of(wrong, (world, values, 0.9))))
    if isinstance(got, Raised):
        raise Mistake(f"Your sweep raised {explain(got.error)}.", bug or slip_behind(got.error))
    if not isinstance(got, dict) or got.keys() != wanted.keys():
        raise Mistake("Return a new dict, with one value for each board in `world.states`.")
    board = next(b for b in reversed(world.states) if not agrees(got[b], wanted[b]))
    later = {move: world.outcomes(board, move) for move in board.moves}
    told = "; ".join(
        f"after {move}, "
        + " or ".join(
            f"chance {p:.2g} of reward {r:g} and value {values.get(after, 0)}"
            for p, r, after in outcomes
        )
        for move, outcomes in later.items()
    )
    shown = written(wanted[board]), written(got[board])
    message = (
        f"With gamma 0.9, your sweep gives `{board!r}` the value {shown[1]}, not {shown[0]}."
        f" What can follow: {told}."
    )
    raise Mistake(message, bug, picture_of_case((board,), *shown))


SOLUTION = (move_value, sweep)
HINTS = (
    "In `my_move_value`, loop with `for chance, reward, after in world.outcomes(board, move)`.",
    "Each outcome adds `chance * (reward + gamma * values.get(after, 0))`.",
    "In `my_sweep`, fill a new dict. Each board gets the largest `my_move_value` of its moves.",
)
TRIES = 2400
