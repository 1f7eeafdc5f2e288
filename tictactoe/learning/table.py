"""A table of Q-values."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tictactoe.errors import TooLarge
from tictactoe.game.board import Board
from tictactoe.game.rules import Rules, rules_or_default

LARGEST_BOARD = 12


def shared_key(board: Board, move: int) -> tuple[Board, int]:
    """One (board, move) that stands for all their turns and flips."""
    standard, where = board.canonical()
    return standard, where[move]


@dataclass(slots=True)
class Entry:
    q: float = 0.0
    visits: int = 0


class QTable:
    """A Q-value and a visit count for each move tried. Reading it never changes it."""

    def __init__(self, rules: Rules | None = None, symmetry: bool = False) -> None:
        self.rules, self.symmetry = rules_or_default(rules), symmetry
        if self.rules.size > LARGEST_BOARD:
            raise TooLarge(
                f"a table needs a board of at most {LARGEST_BOARD} squares, not {self.rules.size}:"
                " use a smaller board, or a network"
            )
        self._rows: dict[Board, dict[int, Entry]] = {}
        # The same entries, by the marks of each board that shares them, under its own squares.
        self._shortcuts: dict[tuple[int, int], dict[int, Entry]] = {}

    def _entries(self, board: Board, create: bool = False) -> dict[int, Entry]:
        if (entries := self._shortcuts.get((board._mine, board._theirs))) is not None:
            return entries
        standard, where = board._as_if_x_started(), self.rules.symmetries[0]
        if self.symmetry:
            standard, where = standard.canonical()
        if standard not in self._rows:
            if not create:
                return {}
            self._rows[standard] = {move: Entry() for move in standard.moves}
        row = self._rows[standard]
        entries = {move: row[where[move]] for move in board.moves}
        self._shortcuts[board._mine, board._theirs] = entries
        return entries

    def row(self, board: Board) -> dict[int, float]:
        """The Q-value of each move that has been tried here. The others are left out."""
        return {move: entry.q for move, entry in self._entries(board).items() if entry.visits}

    def visits(self, board: Board) -> dict[int, int]:
        """How often each legal move has been tried."""
        entries = self._entries(board)
        return {m: e.visits for m, e in entries.items()} or dict.fromkeys(board.moves, 0)

    def q(self, board: Board, move: int) -> float:
        entries = self._entries(board)
        return entries[move].q if entries else 0.0

    def record(self, board: Board, move: int, q: float, visits: int = 1) -> None:
        entry = self._entries(board, create=True)[move]
        entry.q, entry.visits = q, entry.visits + visits

    def __iter__(self) -> Iterator[tuple[Board, int, float, int]]:
        """(board, move, Q, visits) for each move tried."""
        for board, row in self._rows.items():
            yield from ((board, move, e.q, e.visits) for move, e in row.items() if e.visits)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def copy(self) -> QTable:
        other = QTable(self.rules, self.symmetry)
        other._rows = {
            board: {move: Entry(entry.q, entry.visits) for move, entry in row.items()}
            for board, row in self._rows.items()
        }
        return other

    def __repr__(self) -> str:
        return f"<a table of {len(self):,} Q-values>"
