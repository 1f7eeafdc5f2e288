"""Lesson 11: augmentation."""

from course.exercises.common.bugs import NOT_TURNED, UNMAPPED_MOVE
from course.exercises.comparing import boards, compare
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling.puct import turned_example

TURN_BUGS = (
    UNMAPPED_MOVE.like(lambda example, symmetry: (example[0].transformed(symmetry), *example[1:])),
    NOT_TURNED.like(lambda example, s: (example[0], *turned_example(example, s)[1:])),
)


def examine(trial: Trial) -> str:
    examples = [
        (board, {move: move / sum(board.moves) for move in board.moves}, float(index % 3 - 1))
        for index, board in enumerate(boards(4)[-400::40])
    ]
    cases = [(example, symmetry) for example in examples for symmetry in Board().rules.symmetries]
    compare(trial, cases, turned_example, TURN_BUGS)
    return "It turns the board and the policy together, in all eight ways."


SOLUTION = (turned_example,)
HINTS = ("Unpack the three parts. Turn the board, give the policy new keys, and keep the value.",)
BY_RESULTS = True
