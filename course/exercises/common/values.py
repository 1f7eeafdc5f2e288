"""Right and wrong values of positions, for the exercises on minimax."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from course.exercises.mistakes import Function
from tictactoe.game import Board
from tictactoe.judging import solve


@dataclass(frozen=True)
class Negamax:
    """Negamax with every part open to a mistake."""

    score: Callable[[Any], Any] = lambda state: state.outcome
    sign: int = -1
    pick: Callable[[Iterable[float]], float] = max

    def __call__(self, state: Any) -> Any:
        if state.outcome is not None:
            return self.score(state)
        return self.pick(self.sign * self(state.play(move)) for move in state.moves)


def twins(
    picks: tuple[Function, Function],
    first: int = 0,
    leaves: tuple[int, int] = (1, -1),
    signs: tuple[int, int] = (1, 1),
    next_turn: tuple[int, int] = (1, 0),
) -> Function:
    """Two functions that call each other. Each pair has Max's part, and then Min's."""

    @cache
    def value(state: Board, turn: int = first) -> Any:
        if state.outcome is not None:
            return leaves[turn] * state.outcome
        below = [value(state.play(move), next_turn[turn]) for move in state.moves]
        return picks[turn]([signs[turn] * each for each in below])

    return value


def value_for_x(board: Board) -> int:
    return solve(board) if board.to_move == "X" else -solve(board)


VALUE_BELOW = "its value for the player to move there"


def optimal_moves(board: Board, sign: int = -1) -> list[int]:
    values = {move: sign * solve(board.play(move)) for move in board.moves}
    return [move for move in values if values[move] == max(values.values())]
