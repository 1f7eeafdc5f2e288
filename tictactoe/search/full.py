"""Searching to the end of the game. The lessons list these functions as they stand.

Each returns the value of a state for the player about to move.
"""

from __future__ import annotations

from math import inf

from tictactoe.game.board import Board
from tictactoe.game.state import Move, State


def max_value(state: State) -> float:
    """Max's result under best play, when it is Max's turn."""
    if state.outcome is not None:
        return state.outcome
    return max(min_value(state.play(move)) for move in state.moves)


def min_value(state: State) -> float:
    """Max's result under best play, when it is Min's turn."""
    if state.outcome is not None:
        return -state.outcome  # Min's result, turned into Max's
    return min(max_value(state.play(move)) for move in state.moves)


def minimax(state: State) -> float:
    """Whoever is about to move is Max."""
    return max_value(state)


def negamax(state: State) -> float:
    """The value of `state` for the player about to move."""
    if state.outcome is not None:
        return state.outcome
    return max(-negamax(state.play(move)) for move in state.moves)


def best_move(state: State) -> Move:
    """The move that leaves the opponent worst off."""
    return max(state.moves, key=lambda move: -negamax(state.play(move)))


def quick_negamax(board: Board) -> float:
    """Like negamax, but each square left empty makes a result count more."""
    if board.outcome is not None:
        return board.outcome * (1 + board.empties)
    return max(-quick_negamax(board.play(move)) for move in board.moves)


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
