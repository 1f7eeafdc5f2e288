"""The fixed-width look: banners and boards, in plain ASCII."""

from tictactoe.console.terminal import paint
from tictactoe.game.board import Board

WIDTH = 57
LETTERS = {
    "T": ["#####", "  #  ", "  #  ", "  #  ", "  #  "],
    "I": ["###", " # ", " # ", " # ", "###"],
    "C": [" ###", "#   ", "#   ", "#   ", " ###"],
    "A": [" ## ", "#  #", "####", "#  #", "#  #"],
    "O": [" ## ", "#  #", "#  #", "#  #", " ## "],
    "E": ["####", "#   ", "### ", "#   ", "####"],
    " ": [" "] * 5,
}
LARGE_MARKS = {"X": ["\\ /", " X ", "/ \\"], "O": ["/-\\", "| |", "\\-/"]}


def banner(*lines: str, colour: str = "frame") -> str:
    edge = "*" * WIDTH
    rows = [edge, *(f"*{line.center(WIDTH - 2)}*" for line in lines), edge]
    return "\n".join(paint(row, colour) for row in rows)


def title() -> str:
    rows = (" ".join(LETTERS[letter][row] for letter in "TIC TAC TOE") for row in range(5))
    return banner("", *rows, "")


def result_banner(board: Board) -> str:
    words = f"{board.winner} WINS" if board.winner else "A DRAW"
    return banner(" ".join(words), colour=board.winner or "frame")


def _grid(board: Board, cells: list[list[str]], width: int) -> str:
    columns, bar = board.rules.columns, paint("|", "frame")
    rule = paint("+".join(["-" * width] * columns), "frame")
    rows = [cells[start : start + columns] for start in range(0, len(cells), columns)]
    blocks = (
        "\n".join(f"  {bar.join(parts)}".rstrip() for parts in zip(*row, strict=True))
        for row in rows
    )
    return f"\n  {rule}\n".join(blocks)


def key(board: Board) -> str:
    width = len(str(board.rules.size)) + 2
    return _grid(board, [[str(square).center(width)] for square in board.rules.squares], width)


def picture(board: Board, last: int | None = None) -> str:
    """Large up to 4×4. Brackets show the last move, and stars the winning line."""
    won = {square for line in board.winning_lines for square in line}
    is_large, cells = max(board.rules.rows, board.rules.columns) <= 4, []
    width = 7 if is_large else 3 if board.rules.columns > 13 else 5
    for square, mark in enumerate(board, 1):
        if mark == ".":
            number = paint((str(square) if square in board.moves else "").center(width), "faint")
            cells.append([" " * width, number, " " * width] if is_large else [number])
            continue
        left, right = "**" if square in won else "[]" if square == last else "  "
        rows = list(LARGE_MARKS[mark]) if is_large else [mark]
        rows[len(rows) // 2] = f"{left}{rows[len(rows) // 2]}{right}"
        cells.append([paint(row.center(width), mark) for row in rows])
    return _grid(board, cells, width)
