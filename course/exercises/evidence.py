"""Putting a failing case into words and into a picture."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tictactoe.agents.searching import signed
from tictactoe.errors import is_number, quote
from tictactoe.game import Board, NumberTree
from tictactoe.game.state import unwrap
from widgets.display import picture_of
from widgets.drawing.boards import situation
from widgets.drawing.galleries import captioned, gallery
from widgets.drawing.picture import Picture

# The arguments of one call.
Case = tuple[Any, ...]


def written(value: object) -> str:
    if isinstance(value, float):
        return f"{value + 0:.6g}"
    return quote(unwrap(value), 90)


def described(case: Case) -> str:
    """The start of a sentence, up to "your"."""
    if not case:
        return "Your"
    first, others = unwrap(case[0]), ", ".join(map(written, case[1:]))
    if not isinstance(first, Board):
        return f"Given {', '.join(map(written, case))}, your"
    where = f"On `{first!r}` ({situation(first).replace('A draw', 'a draw')})"
    return f"{where}, with {others} as its other arguments, your" if others else f"{where}, your"


def picture_of_case(case: Case, expected: str = "", got: str = "") -> Picture | None:
    state = unwrap(case[0]) if case else None
    title = f"Expected {expected}, got {got}." if expected else ""
    if isinstance(state, Board):
        return gallery(title, [captioned(state, situation(state))])
    picture = picture_of(state) if isinstance(state, NumberTree) else None
    return replace(picture, title=title) if picture else None


def with_replies(
    reference: Callable[[Board], Any], what: str
) -> Callable[[Case, str, str], Picture | None]:
    """Draws a case beside the boards one move on, each with the reference's answer for it."""

    def draw(case: Case, expected: str, got: str) -> Picture | None:
        board = unwrap(case[0])
        if not isinstance(board, Board) or not 0 < len(board.moves) <= 6:
            return picture_of_case(case, expected, got)
        parts = [captioned(board, situation(board))]
        for move in board.moves:
            answer = reference(board.play(move))
            words = signed(answer) if is_number(answer) and "value" in what else written(answer)
            parts.append(captioned(board.play(move), f"after {move}: {words}", 72, move))
        return gallery(f"Expected {expected}, got {got}.", parts, f"Under each small board: {what}")

    return draw
