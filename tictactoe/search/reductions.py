"""Forced moves and symmetry: two ways to shrink a game without changing its value.

A player who can win need try nothing else, and one who must block need try only that. A board that
is turned or flipped has the same value, so one of each set will do. Lesson 10.
"""

from __future__ import annotations

from tictactoe.game.board import Board, require_board
from tictactoe.game.lines import winning_squares
from tictactoe.game.state import Move, State, Wrapper
from tictactoe.search.ordering import centre_first


def forced_moves(board: Board) -> list[int]:
    """The only moves worth trying: a win, or else a block, or else all."""
    opponent = "O" if board.to_move == "X" else "X"
    wins = winning_squares(board, board.to_move)
    blocks = winning_squares(board, opponent)
    return wins[:1] or blocks[:1] or centre_first(board)


class _UpToSymmetry(Wrapper):
    __slots__ = ()

    def __init__(self, inner: Board) -> None:
        self.inner = inner.canonical()[0]

    def play(self, move: Move) -> _UpToSymmetry:
        return _UpToSymmetry(self.inner.play(move))


def up_to_symmetry(board: Board) -> State:
    """The same game, turned to its canonical form after each move."""
    return _UpToSymmetry(require_board(board))
