"""Lesson 06: a rollout that takes its wins."""

from random import Random

from course.exercises.common.playouts import ROLLOUT_HINTS, check_playouts
from course.exercises.common.trees import LATE
from course.exercises.comparing import agrees
from course.exercises.evidence import written
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling import sharp_rollout

MISSES_WINS = Bug(
    "a win is passed up",
    "At every turn, a player who can win at once does so, whichever player it is.",
)


def _check_wins(trial: Trial) -> None:
    for board, winner in ((LATE, "X"), (Board.parse("XX./OO./X.."), "O")):
        for seed in range(30):
            if not agrees(score := trial(board, Random(seed)), 0):
                what = f"returned {written(score)}, but {winner} wins at once"
                raise trial.mistake(what, MISSES_WINS)
    # Here X has two threats, so only a playout that looks for wins after its first move ends so.
    fork = Board.parse("X.X/.O./O.X")
    if not all(agrees(trial(fork, Random(seed)), 1) for seed in range(30)):
        raise trial.mistake("let X miss a win after O's move", MISSES_WINS)


def examine(trial: Trial) -> str:
    check_playouts(trial, takes_wins=True)
    trial.require(_check_wins, trial)
    return "It takes every win that it sees, varies its games, and scores each one rightly."


SOLUTION = (sharp_rollout,)
HINTS = (
    "Start from your rollout of lesson 05. Only the choice of the move changes.",
    "`winning_squares(state, state.to_move) or state.moves` is the wins if there are any, and"
    " every move if not.",
    *ROLLOUT_HINTS[:1],
)
TRIES = 1500
