"""Iterative deepening: a time limit in place of a depth.

Search to depth 1, then 2, then 3, and play the move of the last search that finished. With b moves
in each position, all the earlier searches together cost about 1 / (b − 1) of the last:

    b + b² + … + bᵈ ≈ bᵈ × b / (b − 1)

Richard Korf, "Depth-first iterative-deepening", Artificial Intelligence 27 (1985). Lesson 04.
"""

from collections.abc import Callable

from tictactoe.game.board import Board
from tictactoe.game.state import Move

# The best move at a depth, or None if time ran out before that search was done.
Chooser = Callable[[Board, int], Move | None]


def deepen(board: Board, choose: Chooser) -> Move:
    """The move from the deepest search that finishes in time."""
    best = None
    for depth in range(1, board.empties + 1):
        move = choose(board, depth)
        if move is None:
            break  # out of time, so this search does not count
        best = move
    return best
