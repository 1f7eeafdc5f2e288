"""Searching when the end is out of sight. Lesson 04 lists these functions as they stand."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from tictactoe.game.board import Board
from tictactoe.game.state import Move, State
from tictactoe.search.heuristics import Heuristic, squash

# The best move at a depth, or None if time ran out before that search was done.
Chooser = Callable[[Board, int], Move | None]


def depth_limited(
    state: State,
    depth: int,
    heuristic: Heuristic,
    alpha: float = -inf,
    beta: float = inf,
) -> float:
    """Alpha-beta that looks `depth` plies ahead, and then guesses."""
    if state.outcome is not None:
        return state.outcome
    if depth == 0:
        return squash(heuristic(state))
    best = -inf
    for move in state.moves:
        after = state.play(move)
        value = -depth_limited(after, depth - 1, heuristic, -beta, -alpha)
        best = max(best, value)
        alpha = max(alpha, best)
        if alpha >= beta:
            break
    return best


def deepen(board: Board, choose: Chooser) -> Move:
    """The move from the deepest search that finishes in time."""
    best = None
    for depth in range(1, board.empties + 1):
        move = choose(board, depth)
        if move is None:
            break  # out of time, so this search does not count
        best = move
    return best
