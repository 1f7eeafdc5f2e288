"""Lesson 06: expansion."""

from random import Random

from course.exercises.common.bugs import EXPANDS_THE_END, NEVER_PLAYED
from course.exercises.common.trees import LATE, MIDDLE
from course.exercises.evidence import written
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling import Node
from tictactoe.sampling.mcts import expand

RETURNS_PARENT = Bug("the new child is not returned", "The rollout starts from the new node.")
NOT_LINKED = Bug(
    "the child is not linked in",
    "A child knows its parent and its move, and stands in its parent's `children`.",
)
STAYS_UNTRIED = Bug(
    "the move stays untried",
    "A move that is left in `node.untried` would be added again and again.",
)
ALL_AT_ONCE = Bug("every move is expanded", "Each iteration adds just one child.")


def _check_expansion(trial: Trial, node: Node) -> None:
    untried, before = list(node.untried), set(node.children)
    state = node.state
    child = trial(node, Random(0))
    if node.state != state:
        raise trial.mistake("changed the state of that node itself")
    if (added := len(node.children) - len(before)) > 1:
        raise trial.mistake(f"added {added} children", ALL_AT_ONCE)
    if not before <= set(node.children):
        raise trial.mistake("lost a child that the node had already")
    if not isinstance(child, Node) or child is node:
        raise trial.mistake(f"returned {written(child)}", RETURNS_PARENT)
    if child.parent is not node or child not in node.children or child.move not in untried:
        raise trial.mistake("made a node that lacks its parent, its move or its place", NOT_LINKED)
    if child.state != node.state.play(child.move):
        raise trial.mistake(f"gave move {child.move} the state {child.state}", NEVER_PLAYED)
    if sorted(node.untried) != sorted(set(untried) - {child.move}):
        what = f"added move {child.move}, and left `untried` as {node.untried}"
        raise trial.mistake(what, STAYS_UNTRIED)


def examine(trial: Trial) -> str:
    for board in (LATE, MIDDLE):
        node = Node(board)
        for _ in board.moves:
            _check_expansion(trial, node)
    for end in (Node(LATE.play(7)), Node(Board.parse("XOX/XOO/OXX"))):
        if trial.attempt(end, Random(0)) is not end or end.children:
            what = "did not simply return that node, where the game is over"
            raise trial.mistake(what, EXPANDS_THE_END)
    return "It adds one linked child at a time, and leaves a finished game alone."


SOLUTION = (expand,)
HINTS = (
    "If `node.untried` is empty, the game is over there. Return `node`.",
    "Otherwise pick a move from it with `rng.choice`, and `remove` that move from the list.",
    "The child is `Node(node.state.play(move), node, move)`. Append it to `node.children`, and"
    " return it.",
)
