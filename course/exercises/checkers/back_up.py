"""Lesson 02: backing values up by hand."""

from course.exercises.comparing import agrees
from course.exercises.evidence import written
from course.exercises.mistakes import Bug, Mistake
from course.exercises.trial import Trial
from tictactoe.game import NumberTree, positions
from tictactoe.search.minimax import max_value, min_value
from tictactoe.text import listed

TREE = NumberTree([[[4, 7], [9, 2]], [[6, 1], [3, 5]]])


def back_up() -> dict[str, int]:
    """Max takes the larger number below, and Min the smaller."""
    return {"A": 7, "B": 7, "C": 5, "D": 7, "E": 9, "F": 6, "G": 5}


WRONG_CHOOSER = Bug(
    "choosing for the wrong player",
    "A node that points up is Max's and takes the largest value. One that points down is Min's"
    " and takes the smallest.",
)


def _for_max(node: NumberTree) -> float:
    return max_value(node) if node.to_move == "Max" else min_value(node)


def examine(trial: Trial) -> str:
    answer = trial()
    if not isinstance(answer, dict):
        raise trial.mistake(f'returned {written(answer)}, not a dict such as {{"A": 1, "B": 2}}')
    values = {str(name).upper(): value for name, value in answer.items()}
    nodes = [node for node in positions(TREE) if node.name]
    if missing := [node.name for node in nodes if node.name not in values]:
        raise Mistake(f"Give a value for {listed(missing)} too.")
    for node in reversed(nodes):
        below, got = [_for_max(node.play(move)) for move in node.moves], values[node.name]
        if not agrees(got, _for_max(node)):
            raise Mistake(
                f"Look again at {node.name}, where you have {written(got)}."
                f" {node.to_move} chooses there, between {listed(below)}.",
                WRONG_CHOOSER if got in below else None,
            )
    return "All seven values are right. Max can be sure of 7, though the tree holds a 9."


SOLUTION = (back_up,)
HINTS = (
    "Start at the bottom. D is Max's, so it takes the larger of its two leaves.",
    "Once D and E have values, forget their leaves. B is Min's, and chooses between those two.",
)
PUZZLE = TREE
BY_RESULTS = True
