"""What one node looks like: a small board, a textbook triangle, or any state's text."""

from __future__ import annotations

import math
from typing import Any, Protocol

from tictactoe.game import Board, NumberTree, State
from tictactoe.search.tracing import Node
from widgets.drawing import svg
from widgets.drawing.boards import Grid
from widgets.drawing.charts import amount, shortened


class Reached(Protocol):
    """A node of any kind of tree."""

    state: Any
    move: Any


class Glyphs:
    """Draws the nodes of one tree, each within `width` by `height` from the origin."""

    width: float = 84
    height: float = 30
    least_column = 52

    @property
    def column(self) -> int:
        """The room that a node takes in its row, labels included."""
        return 2 * math.ceil(max(self.width, self.least_column) / 2)

    def draw(self, node: Reached, style: str = "card") -> str:
        words = shortened(str(node.state), 12)
        return self.outline(node, style) + svg.text(self.width / 2, 19, words, "middle", 11)

    def outline(self, node: Reached, style: str) -> str:
        return svg.rect(0, 0, self.width, self.height, style, 4)

    def states_value(self, node: Node) -> bool:
        """Whether the glyph is its own value, and needs none beneath it."""
        return False


class BoardGlyphs(Glyphs):
    def __init__(self, board: Board) -> None:
        self.grid = Grid.fitting(board.rules, 48, least=9, most=16)
        self.width, self.height = self.grid.width, self.grid.height

    def draw(self, node: Reached, style: str = "card") -> str:
        return self.grid.position(node.state, node.move, style)


class NumberGlyphs(Glyphs):
    width, height, least_column = 36, 32, 42

    def draw(self, node: Reached, style: str = "card") -> str:
        state = node.state
        if state.outcome is not None:
            words = amount(float(str(state)))
            size = 14 if len(words) < 4 else 9
            return self.outline(node, style) + svg.text(18, 21, words, "middle bold", size)
        colour, y = ("x", 28) if state.to_move == "Max" else ("o", 15)
        return self.outline(node, style) + svg.text(18, y, state.name, f"middle bold {colour}")

    def outline(self, node: Reached, style: str) -> str:
        if node.state.outcome is not None:
            return svg.rect(1, 0, self.width - 2, self.height, style, 4)
        base, tip = (self.height, 0) if node.state.to_move == "Max" else (0, self.height)
        return svg.path(style, "M", -2, base, "H", self.width + 2, "L", self.width / 2, tip, "Z")

    def states_value(self, node: Node) -> bool:
        return node.state.outcome is not None and node.value == node.state.outcome


def glyphs_for(state: State) -> Glyphs:
    if isinstance(state, Board):
        return BoardGlyphs(state)
    return NumberGlyphs() if isinstance(state, NumberTree) else Glyphs()
