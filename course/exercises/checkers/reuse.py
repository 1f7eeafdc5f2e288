"""Lesson 06: keeping the tree between moves."""

from random import Random

from course.exercises.common.trees import MIDDLE, grown_tree
from course.exercises.evidence import written
from course.exercises.mistakes import Bug
from course.exercises.python_mistakes import RETURNS_NONE
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling import Node
from tictactoe.sampling.mcts import backpropagate, expand, reuse

TOO_SHALLOW = Bug(
    "the node is in the tree, but is not found",
    "It may be any grandchild. Two boards can be equal (`==`) without being the same object"
    " (`is`).",
)
KEEPS_PARENT = Bug(
    "the new root still has a parent",
    "With a parent, backpropagation would climb on into the old tree.",
)
WRONG_POSITION = Bug(
    "a tree for another position",
    "If no node has this state, as after an undo or a new game, the tree starts afresh.",
)


def _two_plies() -> Node:
    root, rng = Node(MIDDLE), Random(0)
    for child in [expand(root, rng) for _ in MIDDLE.moves]:
        for _ in child.state.moves:
            backpropagate(expand(child, rng), 0.5)
    return root


def examine(trial: Trial) -> str:
    for first, second in ((0, 0), (3, 2), (5, 4)):
        root = _two_plies()
        wanted = root.children[first].children[second]
        if (got := trial(root, Board.parse(str(wanted.state)))) is not wanted:
            what = f"returned {written(got)}, but the tree holds {written(wanted)}"
            raise trial.mistake(what, TOO_SHALLOW if isinstance(got, Node) else None)
        if wanted.parent is not None:
            raise trial.mistake("returned the right node, with its parent still set", KEEPS_PARENT)
    for state in (Board(), MIDDLE.play(2).play(3)):
        got = trial(grown_tree(MIDDLE, 3), state)
        if not isinstance(got, Node) or got.state != state or got.parent is not None:
            what = f"returned {written(got)} for a position that is not in the tree"
            raise trial.mistake(what, RETURNS_NONE if got is None else WRONG_POSITION)
    return "It finds the position two moves on, cuts it loose, and starts afresh when it must."


SOLUTION = (reuse,)
HINTS = (
    "Two loops: over `root.children`, and over each one's `children`. Compare each `.state`.",
    "When you find the node, set its `parent` to None before you return it.",
    "After the loops, return `Node(state)`.",
)
