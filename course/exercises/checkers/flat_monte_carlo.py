"""Lesson 05: flat Monte Carlo."""

from random import Random
from typing import Any

from course.exercises.common.bugs import NEVER_PLAYED
from course.exercises.common.playouts import is_settled, settled_score
from course.exercises.comparing import Anything, boards, compare
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling import flat_monte_carlo, random_play_score


def _means(board: Board, rollouts: int, rng: Random) -> dict[int, float]:
    return {move: settled_score(board.play(move)) for move in board.moves}


def _from_the_top(board: Board, rollouts: int, rng: Random) -> dict[int, Any]:
    return dict.fromkeys(board.moves, settled_score(board) if is_settled(board) else Anything())


FLAT_BUGS = (
    Bug(
        "crediting the wrong player",
        "`rollout(state.play(move), rng)` already scores for you, who made the move.",
        (lambda *case: {move: 1 - mean for move, mean in _means(*case).items()},),
    ),
    NEVER_PLAYED.like(_from_the_top),
    Bug(
        "a list in place of a dict",
        "The answer is a dict, with each mean under its move.",
        (lambda *case: list(_means(*case).values()),),
    ),
    Bug(
        "a total, not a mean",
        "A move's mean is its total divided by `rollouts`.",
        (lambda *case: {move: mean * case[1] for move, mean in _means(*case).items()},),
    ),
)
ONE_GAME = Bug("the wrong number of games", "Each move gets exactly `rollouts` games.")


def examine(trial: Trial) -> str:
    forced = [
        (board, 5, Random(0))
        for board in boards(unlike=True)
        if board.moves and all(is_settled(board.play(move)) for move in board.moves)
    ]
    compare(trial, forced, _means, FLAT_BUGS)
    trial.require(_check_means, trial)
    return "Its means are exact where the result is forced, and near the truth where it is not."


def _check_means(trial: Trial) -> None:
    if not set(trial(Board(), 1, Random(0)).values()) <= {0, 0.5, 1}:
        raise trial.mistake("gave a mean that no single game can have", ONE_GAME)
    means = trial(Board(), 400, Random(0))
    for move in Board().moves:
        # Over five standard errors, so that no honest answer fails by chance.
        if abs(means[move] - (exact := float(random_play_score(Board().play(move))))) > 0.13:
            what = f"gave square {move} a mean of {means[move]:.2f}, far from the true {exact:.2f}"
            raise trial.mistake(what, ONE_GAME)


SOLUTION = (flat_monte_carlo,)
HINTS = (
    "Two loops: one over `state.moves`, and inside it one that runs `rollouts` times.",
    "Add up `rollout(state.play(move), rng)`, divide by `rollouts`, and file it under `move`.",
)
