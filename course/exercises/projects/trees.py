"""Tiny number trees, on which each fault of a search or a table shows by itself."""

from collections.abc import Callable, Iterable
from itertools import permutations
from typing import Any

from course.exercises.mistakes import Bug
from course.exercises.projects.examiner import (
    HELPS_THE_OPPONENT,
    MISREADS_THE_END,
    PLAYS_TO_LOSE,
    blunder,
)
from tictactoe.game import NumberTree

# From a tree to the answer's move there.
Chooser = Callable[[NumberTree], int]
WIN, DRAW, GIFT, TRAP = [1, 1], [0, 0], [-1, -1], [1, 1, -1, 1]


def _in_every_order(choose: Chooser, *branches: Any) -> list[tuple[NumberTree, int, Any]]:
    """Each tree, the move chosen, and its branch. No habit of taking the first move can pass."""
    trees = [(NumberTree(order), order) for order in permutations(branches)]
    return [(tree, move := choose(tree), order[move - 1]) for tree, order in trees]


def _require(choices: Iterable[tuple[NumberTree, int, Any]], wanted: Any, bug: Bug) -> None:
    for tree, move, branch in choices:
        if branch != wanted:
            raise blunder(tree, move, bug)


def missed_win(choose: Chooser, among: float) -> tuple[NumberTree, int] | None:
    """Where it misses the one win of six last moves. It has too many places for luck to find."""
    for win in (1, 3, 4, 6):
        tree = NumberTree([1 if move == win else among for move in range(1, 7)])
        if (chosen := choose(tree)) != win:
            return tree, chosen
    return None


def last_moves(choose: Chooser, sees_nothing: Bug) -> None:
    """Games of one move."""
    choices = _in_every_order(choose, 1, 0, -1)
    if all(branch == -1 for *_, branch in choices):
        _require(choices, 1, PLAYS_TO_LOSE)
    # One that merely takes two results for the same can still tell a win from the third.
    if (missed := missed_win(choose, among=-1)) and missed_win(choose, among=0):
        raise blunder(*missed, sees_nothing, "It also missed the one win among five draws.")
    _require(choices, 1, MISREADS_THE_END)
    _require(_in_every_order(choose, 0, -1, -1), 0, MISREADS_THE_END)


def replies(choose: Chooser, sees_nothing: Bug, expects_mistakes: Bug) -> None:
    """Games of a move and a reply."""
    choices = _in_every_order(choose, WIN, DRAW, GIFT)
    always_gives = all(branch == GIFT for *_, branch in choices)
    _require(choices, WIN, HELPS_THE_OPPONENT if always_gives else sees_nothing)
    _require(_in_every_order(choose, TRAP, DRAW, GIFT), DRAW, expects_mistakes)
