"""Lesson 11: augmentation."""

from __future__ import annotations

from course.exercises.comparing import boards, compare
from course.exercises.exercise import Exercise
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling.puct import turned_example

TURN_BUGS = (
    Bug(
        "symmetric board with an unmapped move",
        "When the board turns, the move turns with it.",
        (lambda example, symmetry: (example[0].transformed(symmetry), *example[1:]),),
    ),
    Bug(
        "the board is not turned",
        "The answer holds the turned board.",
        (lambda example, s: (example[0], *turned_example(example, s)[1:]),),
    ),
)


def _examine(trial: Trial) -> str:
    examples = [
        (board, {move: move / sum(board.moves) for move in board.moves}, float(index % 3 - 1))
        for index, board in enumerate(boards(4)[-400::40])
    ]
    cases = [(example, symmetry) for example in examples for symmetry in Board().rules.symmetries]
    compare(trial, cases, turned_example, TURN_BUGS)
    return "It turns the board and the policy together, in all eight ways."


EXERCISE = Exercise(
    "turned_example",
    _examine,
    (turned_example,),
    ("Unpack the three parts. Turn the board, give the policy new keys, and keep the value.",),
    TURN_BUGS,
    by_results=True,
)
