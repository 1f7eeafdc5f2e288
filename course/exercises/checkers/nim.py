"""Lesson 12: Nim as a state."""

from itertools import product

from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.game.nim import Nim

HEAPS = sorted([*product(range(4), repeat=3), (5,), (1, 6)], key=sum)

WRONG_MOVES = Bug(
    "moves are missing or extra", "From each heap, a move takes from 1 stick up to all of it."
)
WRONG_OUTCOME = Bug(
    "the outcome is for the wrong player",
    "With no sticks left, the player to move has lost: -1. Until then it is None.",
)
CHANGES = Bug(
    "the state changes in place",
    "A search tries many moves from one state, so `play` leaves it as it was.",
)
WRONG_RESULT = Bug(
    "the new state is wrong",
    "The new state is a `MyNim`, whose `heaps` are a tuple with fewer sticks in one heap.",
)


def examine(trial: Trial) -> str:
    for heaps in HEAPS:
        game, right = trial(heaps), Nim(heaps)
        moves, outcome = (trial.attempt_with(getattr, game, name) for name in ("moves", "outcome"))
        if not isinstance(moves, list | tuple) or sorted(moves) != right.moves:
            raise Mistake(
                f"With heaps {heaps}, `moves` is {written(moves)}, not {right.moves}.", WRONG_MOVES
            )
        if outcome != right.outcome:
            told = f"With heaps {heaps}, `outcome` is {written(outcome)}, not {right.outcome}."
            raise Mistake(told, WRONG_OUTCOME if outcome == 1 and right.outcome else None)
        for move in right.moves:
            after, wanted = trial.attempt_with(game.play, move), right.play(move).heaps
            if game.heaps != heaps:
                raise Mistake(f"Playing {move} changed the heaps {heaps} themselves.", CHANGES)
            if type(after) is not type(game) or after.heaps != wanted:
                told = f"From {heaps}, {move} gives {written(after)}, not heaps {wanted}."
                raise Mistake(told, WRONG_RESULT)
    return f"Its moves, outcomes and next states are right in {len(HEAPS)} positions."


SOLUTION = (Nim,)
HINTS = (
    "`moves` needs two loops: over `enumerate(self.heaps)`, and over `range(1, size + 1)`.",
    "In `play`, copy the heaps into a list, change one, and return `MyNim(tuple(heaps))`.",
)
TRIES = 800
