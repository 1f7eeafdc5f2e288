"""How often MCTS blunders, for lesson 06."""

from collections.abc import Sequence
from random import Random

from course.experiments import Curves
from tictactoe import Board, solve
from tictactoe.game import positions
from tictactoe.sampling import Node, grow
from tictactoe.sampling.bandits import SQRT2
from tictactoe.sampling.budget import best_mean, most_visited, uct_with

BUDGETS = (10, 30, 100, 300, 1000, 3000, 10_000)
CONSTANTS = (0, 0.25, 0.5, 0.75, 1, 1.41, 2, 3, 4)
CHOICES = {"most visits": most_visited, "best mean": best_mean}


def unlike_positions() -> list[Board]:
    """The 627 unfinished positions, up to symmetry."""
    return list(dict.fromkeys(board.canonical()[0] for board in positions(Board()) if board.moves))


def blunders(seed: int, budgets: Sequence[int], c: float = SQRT2) -> Curves:
    """One search of each position, asked for its move as it passes each budget."""
    counts: Curves = {name: dict.fromkeys(budgets, 0) for name in CHOICES}
    for index, board in enumerate(unlike_positions()):
        root, rng = Node(board), Random(f"{seed} {index}")
        for budget in budgets:
            grow(root, budget - root.visits, rng=rng, rule=uct_with(c))
            for name, choose in CHOICES.items():
                counts[name][budget] += -solve(choose(root).state) < solve(board)
    return counts


def by_budget(seed: int) -> Curves:
    """Blunders in the 627 unlike positions against iterations, for each final choice."""
    return blunders(seed, BUDGETS)


def by_c(seed: int) -> Curves:
    """Blunders in the 627 unlike positions against c, choosing by most visits."""
    runs = {c: blunders(seed, (100, 1000), c)["most visits"] for c in CONSTANTS}
    return {f"{n:,} iterations": {c: run[n] for c, run in runs.items()} for n in (100, 1000)}
