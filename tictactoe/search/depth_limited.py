"""Depth-limited search: alpha-beta that stops early, and guesses.

When the end of the game is out of reach, it looks a fixed number of plies ahead, and takes a
heuristic's word for the positions there:

    value(state, 0)     = squash(heuristic(state))
    value(state, depth) = max over moves of −value(state.play(move), depth − 1)

Claude Shannon, "Programming a computer for playing chess" (1950). Lesson 04.
"""

from math import inf

from tictactoe.game.state import State
from tictactoe.search.heuristics import Heuristic, squash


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
