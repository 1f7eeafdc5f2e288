"""Alpha-beta: the value that minimax finds, without the branches that cannot change it.

α is what the mover is already sure of, and β is the most that the opponent will allow. Once α
reaches β the opponent will avoid this position, so its other moves are skipped:

    value = −alphabeta(state.play(move), −β, −α);   α = max(α, value);   stop if α ≥ β

[α, β] is called the window. A result outside it is only a bound: the true value is at least as far
out. Donald Knuth and Ronald Moore, "An analysis of alpha-beta pruning", Artificial Intelligence 6
(1975). Lesson 03.
"""

from math import inf

from tictactoe.game.state import Move, State


def pruning_max(state: State, alpha: float = -inf, beta: float = inf) -> float:
    """max_value, but it stops once Min would refuse to come here."""
    if state.outcome is not None:
        return state.outcome
    best = -inf
    for move in state.moves:
        best = max(best, pruning_min(state.play(move), alpha, beta))
        if best >= beta:
            break  # Min has something at least as good elsewhere
        alpha = max(alpha, best)
    return best


def pruning_min(state: State, alpha: float, beta: float) -> float:
    """min_value, but it stops once Max would refuse to come here."""
    if state.outcome is not None:
        return -state.outcome
    best = inf
    for move in state.moves:
        best = min(best, pruning_max(state.play(move), alpha, beta))
        if best <= alpha:
            break  # Max has something at least as good elsewhere
        beta = min(beta, best)
    return best


def alphabeta(state: State, alpha: float = -inf, beta: float = inf) -> float:
    """The value of `state` if it lies between alpha and beta, else a bound."""
    if state.outcome is not None:
        return state.outcome
    best = -inf
    for move in state.moves:
        value = -alphabeta(state.play(move), -beta, -alpha)
        best = max(best, value)
        alpha = max(alpha, best)
        if alpha >= beta:
            break  # the opponent will never let the game come here
    return best


def best_moves(state: State) -> list[Move]:
    """Every move that keeps the value of `state`."""
    # A fresh window for each move, so that every value is exact.
    values = {move: -alphabeta(state.play(move)) for move in state.moves}
    best = max(values.values())
    return [move for move in values if values[move] == best]
