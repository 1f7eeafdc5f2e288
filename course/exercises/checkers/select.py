"""Lesson 06: selection."""

from collections.abc import Callable
from functools import partial

from course.exercises.common.bugs import EXPANDS_THE_END
from course.exercises.common.trees import LATE, MIDDLE, grown_tree, line_picture
from course.exercises.comparing import compare
from course.exercises.evidence import Case
from course.exercises.mistakes import Bug
from course.exercises.trial import Trial
from tictactoe.sampling.mcts import Node, Rule, select
from tictactoe.sampling.mcts import uct as real_uct
from widgets.drawing.picture import Picture


def uct(node: Node) -> Node:
    """The real rule, with a plain complaint where there is nothing to choose from."""
    if not node.children:
        raise ValueError("the rule was asked to choose among no children")
    return real_uct(node)


def least_visited(node: Node) -> Node:
    return min(node.children, key=lambda child: child.visits)


def _select(node: Node, rule: Rule, goes_on: Callable[[Node], object]) -> Node:
    while goes_on(node):
        node = rule(node)
    return node


SELECT_BUGS = (
    Bug(
        "walking past untried moves",
        "Selection ends at the first node with an untried move, even if it has children too."
        " Otherwise that move would never get a chance.",
        (
            partial(_select, goes_on=lambda node: node.children),
            partial(_select, goes_on=lambda node: node.children or not node.untried),
        ),
    ),
    EXPANDS_THE_END.like(partial(_select, goes_on=lambda node: not node.untried)),
)


def _draw_selection(case: Case, expected: str, got: str) -> Picture:
    def caption(node: Node) -> str:
        return f"{len(node.children)} children, {len(node.untried)} untried"

    return line_picture(select(*case), "The right walk, from the root down.", caption)


def examine(trial: Trial) -> str:
    trees = [grown_tree(board, size) for board in (LATE, MIDDLE) for size in (*range(24), 60, 150)]
    cases = [(tree, rule) for rule in (uct, least_visited) for tree in trees]
    compare(trial, cases, select, SELECT_BUGS, _draw_selection)
    return f"It stops at the right node in {len(cases)} cases, with two different rules."


SOLUTION = (select,)
HINTS = (
    "You go on from a node only if it has children and has no untried move. That is the"
    " condition of a `while` loop.",
    "The child to go to is `rule(node)`.",
)
