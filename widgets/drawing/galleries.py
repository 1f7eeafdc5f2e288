"""Still pictures of boards: one, several, or a whole game."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from tictactoe.game.board import Board, require_board
from tictactoe.judging.games import Game
from widgets.drawing import svg
from widgets.drawing.boards import Grid, situation
from widgets.drawing.picture import Picture, arranged

MOST_BOARDS = 60


def captioned(
    board: Board,
    caption: str = "",
    side: float = 108,
    last: int | None = None,
    labels: Mapping[int, str] | None = None,
    best: Collection[int] = (),
) -> Picture:
    """One board with words beneath it: a part for larger pictures."""
    grid = Grid.fitting(board.rules, side, least=side / 5, most=side / 3)
    body = grid.position(board, last) + grid.labels(labels or {}, best) + grid.numbers(board.moves)
    width = max(grid.width, side)
    words, height = svg.paragraph(grid.width / 2, grid.height + 4, caption, width + 4, "middle", 12)
    height += grid.height + (4 if caption else 0)
    paired = ", ".join(f"square {square} is {label}" for square, label in (labels or {}).items())
    told = f"{board} {caption}".strip() + f": {paired}" * bool(paired)
    return Picture("", body + words, width, height, description=told)


def gallery(title: str, parts: list[Picture], legend: str = "", gap: float = 24) -> Picture:
    description = "; ".join(part.alt for part in parts)
    return Picture(title, *arranged(parts, gap), legend, description)


def board_picture(board: Board) -> Picture:
    return gallery(f"{situation(board)}.", [captioned(board, side=138)])


def show_boards(
    boards: Iterable[Board], title: str = "", captions: Sequence[str] | None = None
) -> Picture:
    """Several boards in a row, each with a caption: by default, whose turn it is."""
    boards = [require_board(board) for board in boards]
    if not 1 <= len(boards) <= MOST_BOARDS:
        raise ValueError(f"this shows 1 to {MOST_BOARDS} boards, not {len(boards):,}")
    captions = [situation(board) for board in boards] if captions is None else captions
    if len(captions) != len(boards):
        raise ValueError(f"there are {len(boards)} boards but {len(captions)} captions")
    side = 108 if len(boards) <= 6 else 72
    captions = [re.sub(r"(?<!\w)-(?=\d)", "−", str(caption)) for caption in captions]
    parts = [captioned(board, c, side) for board, c in zip(boards, captions, strict=True)]
    return gallery(title, parts)


def film_strip(game: Game) -> list[Picture]:
    """The board after each move, or after the last few of a long game."""
    states = game.states
    return [
        captioned(states[index + 1], f"{states[index].to_move} on {move}", 66, move)
        for index, move in list(enumerate(game.moves))[-18:]
    ] or [captioned(game.start, side=66)]


def game_picture(game: Game) -> Picture:
    title = f"{situation(game.end)} after {len(game.moves)} moves."
    return gallery(title, film_strip(game), "Yellow: the move just played", gap=14)
