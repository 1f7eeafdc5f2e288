"""Lesson 05: one random game."""

from course.exercises.common.playouts import NOT_RANDOM, ROLLOUT_HINTS, check_playouts
from course.exercises.mistakes import Mistake
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling import rollout


def examine(trial: Trial) -> str:
    openings = check_playouts(trial)
    for square in Board().moves:
        if not 50 <= openings[square] <= 150:
            message = f"Of 900 games, {openings[square]} began on square {square}, not about 100."
            raise Mistake(message, NOT_RANDOM)
    return "Its games are random and repeatable, and each score matches the game that it played."


SOLUTION = (rollout,)
HINTS = ROLLOUT_HINTS
TRIES = 1500
