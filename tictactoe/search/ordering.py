"""Move ordering: alpha-beta cuts soonest when it tries the best move first.

With b moves in each position and d plies, perfect order leaves about b^(d/2) of the b^d leaves.
Donald Knuth and Ronald Moore, "An analysis of alpha-beta pruning" (1975). Lesson 03.
"""

from tictactoe.game.board import Board
from tictactoe.game.lines import winning_squares


def centre_first(board: Board) -> list[int]:
    """Squares on many lines first: on 3×3 the centre, corners, then edges."""
    lines_through = board.rules.masks_through
    return sorted(board.moves, key=lambda square: -len(lines_through[square]))


def order_moves(board: Board) -> list[int]:
    """Wins first, then blocks, then the centre, the corners and the edges."""
    opponent = "O" if board.to_move == "X" else "X"
    wins = winning_squares(board, board.to_move)
    blocks = winning_squares(board, opponent)
    return sorted(
        centre_first(board),
        key=lambda square: (square not in wins, square not in blocks),
    )
