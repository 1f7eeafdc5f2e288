"""Reading a board line by line. Lesson 01 lists these, so they are plain rather than fast."""

from tictactoe.game.board import Board


def winner(board: Board) -> str | None:
    """Who has filled a line: "X", "O" or None."""
    for line in board.rules.lines:
        marks = {board[square] for square in line}
        if marks == {"X"} or marks == {"O"}:
            return marks.pop()
    return None


def winning_squares(board: Board, player: str) -> list[int]:
    """The playable squares that would finish a line for `player`."""
    squares = set()
    for line in board.rules.lines:
        missing = [square for square in line if board[square] != player]
        if len(missing) == 1 and missing[0] in board.moves:
            squares.add(missing[0])
    return sorted(squares)
