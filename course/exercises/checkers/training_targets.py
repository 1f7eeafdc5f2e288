"""Lesson 11: what one game teaches."""

from collections.abc import Callable
from random import Random

from course.exercises.common.trees import guided_root
from course.exercises.comparing import Anything, compare
from course.exercises.mistakes import Bug, Function
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.judging import Game
from tictactoe.sampling import Node
from tictactoe.sampling.puct import training_targets


def _for(mark: str, end: Board) -> float:
    return 0 if end.winner is None else 1 if end.winner == mark else -1


def _targets(
    share: Callable[[Node, Node], float] = lambda child, root: child.visits / (root.visits - 1),
    value: Callable[[Board, Board], object] = lambda board, end: _for(board.to_move, end),
) -> Function:
    return lambda roots, end: [
        (root.state, {n.move: share(n, root) for n in root.children}, value(root.state, end))
        for root in roots
    ]


TARGET_BUGS = (
    Bug(
        "the shares do not add up to 1",
        "The shares are of the children's visits. The root has one more than their sum.",
        (
            _targets(lambda n, root: n.visits, lambda board, end: Anything()),
            _targets(lambda n, root: n.visits / root.visits, lambda board, end: Anything()),
        ),
    ),
    Bug(
        "teaching the network its own priors",
        "The lesson is what the search found: the visits.",
        (_targets(lambda n, root: n.prior),),
    ),
    Bug(
        "one value for both players",
        "Each value belongs to the player to move on that board, so it flips along the game.",
        (
            _targets(value=lambda board, end: _for("X", end)),
            _targets(value=lambda board, end: end.outcome or 0),
        ),
    ),
    Bug(
        "a draw scored as a loss",
        "After a draw `end.winner` is None, and every value is 0.",
        (_targets(value=lambda board, end: _for(board.to_move, end) or -1),),
    ),
)


def examine(trial: Trial) -> str:
    rng, start = Random(0), Board.parse("XO./X.O/.XO")
    games = [Game(start, moves) for moves in ((7,), (5, 3), (3, 5, 7), (3, 7, 5), (5, 7, 3))]
    cases = [([guided_root(board, rng) for board in game.states[:-1]], game.end) for game in games]
    compare(trial, cases, training_targets, TARGET_BUGS)
    return "Its policies follow the visits, and its values the results."


SOLUTION = (training_targets,)
HINTS = (
    "Make one tuple for each root. Its board is `root.state`.",
    "The policy is a dict from `child.move` to its share of all the children's visits.",
    "For the value, compare `end.winner` with `root.state.to_move`.",
)
