"""Lesson 06: UCB1 as a selection rule."""

from collections.abc import Callable

from course.exercises.common.trees import LATE, MIDDLE, children_picture, grown_tree
from course.exercises.comparing import AnyOf, any_best, compare
from course.exercises.evidence import Case
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.sampling import Node, ucb1
from tictactoe.sampling.mcts import uct
from widgets.drawing.picture import Picture


def _highest(score: Callable[[Node, Node, float], float]) -> Callable[[Node, float], AnyOf]:
    def best(node: Node, c: float) -> AnyOf:
        return any_best({child: score(child, node, c) for child in node.children})

    return best


def _ucb1_of(child: Node, node: Node, c: float) -> float:
    return ucb1(child.total, child.visits, node.visits, c)


UCT_BUGS = (
    Bug(
        "parent's and child's visits swapped in UCB1",
        "`visits` is the child's, and `all_visits` is its parent's.",
        (
            _highest(lambda child, node, c: ucb1(child.total, node.visits, child.visits, c)),
            _highest(lambda child, node, c: ucb1(child.total, child.visits, child.visits, c)),
        ),
    ),
    Bug(
        "taking the lowest score",
        "Each child's tally is already for the player who chooses it, so the highest is always"
        " best.",
        (_highest(lambda child, node, c: -_ucb1_of(child, node, c)),),
    ),
    Bug(
        "returning the score or the move, not the child",
        "The answer is the child node itself.",
        (
            lambda node, c: max(_ucb1_of(child, node, c) for child in node.children),
            lambda node, c: AnyOf([child.move for child in _highest(_ucb1_of)(node, c).options]),
        ),
    ),
    Bug(
        "the mean is divided twice",
        "`ucb1` takes the child's `total`, and divides it by the visits itself.",
        (_highest(lambda n, node, c: ucb1(n.total / n.visits, n.visits, node.visits, c)),),
    ),
)


def _draw_children(case: Case, expected: str, got: str) -> Picture:
    node, c = case

    def caption(child: Node) -> str:
        return f"{child.total:g}/{child.visits}: {_ucb1_of(child, node, c):.2f}"

    return children_picture(node, caption, 84, expected, got, "total/visits: UCB1")


def examine(trial: Trial) -> str:
    trees = [
        grown_tree(board, size) for board in (LATE, MIDDLE) for size in (8, 12, 20, 35, 60, 150)
    ]
    cases = [(tree, c) for tree in trees for c in (2**0.5, 0.2, 5)]
    compare(trial, cases, _highest(_ucb1_of), UCT_BUGS, _draw_children)
    return f"It picks the right child in {len(cases)} cases, with three values of c."


SOLUTION = (uct,)
HINTS = (
    "A child's score is `ucb1(child.total, child.visits, node.visits, c)`.",
    "You want the child with the highest score, as you wanted the move in `my_best_move`.",
)
