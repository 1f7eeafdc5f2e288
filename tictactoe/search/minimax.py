"""Minimax: perfect play, by trying every line to the end of the game.

A finished game is worth its outcome. Any other position is worth the best that its mover can
reach, given that the opponent then does the same. With each value taken for the player about to
move, which is the negamax form, that is one formula:

    value(state) = max over moves of −value(state.play(move))

John von Neumann, "Zur Theorie der Gesellschaftsspiele" (1928), and for computers Claude Shannon,
"Programming a computer for playing chess" (1950). Lesson 02.
"""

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
