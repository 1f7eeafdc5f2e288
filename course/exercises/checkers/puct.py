"""Lesson 11: the PUCT rule."""

from collections.abc import Callable
from math import sqrt
from random import Random

from course.exercises.common.trees import children_picture, guided_root
from course.exercises.comparing import AnyOf, any_best, compare
from course.exercises.evidence import Case
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling import Node
from tictactoe.sampling.puct import puct
from widgets.drawing.picture import Picture


def _puct(
    unvisited: float | None = 0.5,
    bonus: Callable[[Node, int], float] = lambda n, whole: n.prior * sqrt(whole) / (1 + n.visits),
) -> Callable[[Node, float], AnyOf]:
    def best(node: Node, c: float) -> AnyOf:
        scores = {
            n: (n.total / n.visits if n.visits or unvisited is None else unvisited)
            + c * bonus(n, node.visits)
            for n in node.children
        }
        return any_best(scores)

    return best


PUCT_BUGS = (
    Bug(
        "the wrong mean for an unvisited child",
        "It counts as 0.5, neither good nor bad. Unlike in UCB1, it need not come first.",
        tuple(_puct(unvisited=mean) for mean in (None, 0, 1, float("inf"))),
    ),
    Bug(
        "parent's and child's visits swapped",
        "The square root is of the parent's visits, and the divisor has the child's.",
        (_puct(bonus=lambda n, whole: n.prior * sqrt(n.visits) / (1 + whole)),),
    ),
)


def _draw_children(case: Case, expected: str, got: str) -> Picture:
    def caption(child: Node) -> str:
        return f"{child.total:g}/{child.visits}, prior {child.prior:.2f}"

    return children_picture(case[0], caption, 96, expected, got)


def examine(trial: Trial) -> str:
    rng = Random(0)
    cases = [(guided_root(Board.parse("XO./.X./.O."), rng), c) for c in (1.5, 0.5, 4) * 200]
    # AlphaGo's own formula sums the children's visits, which come to one fewer. Both are right.
    summed = _puct(bonus=lambda n, whole: n.prior * sqrt(whole - 1) / (1 + n.visits))
    cases = [case for case in cases if summed(*case) == _puct()(*case)]
    compare(trial, cases, _puct(), PUCT_BUGS, _draw_children)
    return f"It picks the right child in {len(cases)} cases, with three values of c."


SOLUTION = (puct,)
HINTS = (
    "Start from your `my_uct` of lesson 06. Only the score changes.",
    "The mean is `child.total / child.visits`, or 0.5 if it has no visits. The bonus is"
    " `c * child.prior * sqrt(node.visits) / (1 + child.visits)`.",
)
