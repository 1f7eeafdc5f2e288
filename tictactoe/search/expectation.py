"""Playing for the best average against an opponent who moves at random."""

from __future__ import annotations

from tictactoe.game.state import State


def chance_value(state: State) -> float:
    """My average result, when the opponent is about to move at random."""
    if state.outcome is not None:
        return -state.outcome  # their result, turned into mine
    values = [expectimax(state.play(move)) for move in state.moves]
    return sum(values) / len(values)


def expectimax(state: State) -> float:
    """My average result, when it is my turn and I choose well."""
    if state.outcome is not None:
        return state.outcome
    return max(chance_value(state.play(move)) for move in state.moves)
