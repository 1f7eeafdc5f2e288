"""Many boards at once, in numpy. A cell is 0 if empty, 1 for whoever started, 2 for the other."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tictactoe.agents.simple import centre_and_corners
from tictactoe.game.board import Board
from tictactoe.game.rules import Rules

Array = NDArray[Any]


class BoardArrays:
    """The rules of one game, for arrays with a row of cells for each board."""

    def __init__(self, rules: Rules) -> None:
        self.rules, squares = rules, rules.squares
        self.lines = np.array([[s in line for line in rules.lines] for s in squares], np.float32)
        self.lengths = self.lines.sum(axis=0)
        # For each symmetry, where each cell goes, and where each comes from.
        self.images = np.array([[image[s] - 1 for s in squares] for image in rules.symmetries])
        self.sources = np.argsort(self.images, axis=1)
        # The canonical board has the least base-3 number. Saved networks depend on this choice.
        powers = np.array([pow(3, cell, 2**64) for cell in range(rules.size)], np.uint64)
        self.place_values = powers[self.images].T
        centre, corners = centre_and_corners(rules)
        self.liking = np.array([4 if s in centre else 2 if s in corners else 0 for s in squares])

    def cells_of(self, boards: Sequence[Board], by_mark: bool = False) -> Array:
        """With `by_mark`, 1 is X, whoever started."""
        rows = [_cells(board, by_mark) for board in boards]
        return np.frombuffer(b"".join(rows), np.int8).reshape(len(boards), self.rules.size)

    def legal(self, cells: Array) -> Array:
        empty: Array = cells == 0
        if self.rules.gravity:
            width = self.rules.columns
            empty[:, :-width] &= cells[:, width:] != 0
        return empty

    def has_won(self, cells: Array, player: int) -> Array:
        won: Array = ((cells == player) @ self.lines == self.lengths).any(axis=1)
        return won

    def canonical(self, cells: Array, symmetry: bool = True) -> tuple[Array, Array]:
        """Each board in its canonical form, and where each of its cells went."""
        chosen = np.zeros(len(cells), int)
        if symmetry:
            chosen = (cells.astype(np.uint64) @ self.place_values).argmin(axis=1)
        return np.take_along_axis(cells, self.sources[chosen], axis=1), self.images[chosen]

    def rule_ranks(self, cells: Array, player: int) -> Array:
        """Higher for the squares that the rule player prefers. Ranks are at least 1 apart."""

        def finishing(who: int) -> Array:
            nearly = (cells == who) @ self.lines == self.lengths - 1
            squares: Array = nearly @ self.lines.T > 0
            return squares

        return np.where(finishing(player), 8, np.where(finishing(3 - player), 6, self.liking))


@lru_cache(maxsize=20_000)
def _cells(board: Board, by_mark: bool) -> bytes:
    return bytes(map(".XO".index, board if by_mark else board.as_if_x_started()))


@lru_cache(maxsize=8)
def arrays_for(rules: Rules) -> BoardArrays:
    return BoardArrays(rules)


_FLAGS = np.eye(3, dtype=np.float32)


def encoded(cells: Array, turns: Array | None = None) -> Array:
    """`dqn.encode` for each row. The turn follows from the count of marks, unless given."""
    inputs = np.empty((len(cells), cells.shape[1] * 3 + 1), np.float32)
    inputs[:, :-1] = _FLAGS.take(cells, axis=0).reshape(len(cells), -1)
    inputs[:, -1] = 1 - 2 * (np.count_nonzero(cells, axis=1) & 1) if turns is None else turns
    return inputs
