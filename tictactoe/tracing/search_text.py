"""A search tree as lines of text."""

from __future__ import annotations

from itertools import islice

from tictactoe.game import NumberTree
from tictactoe.tracing.outline import Outline, OutlineNode, Path, SearchOutline, size_text
from tictactoe.words import branching, text_of

MOST_LINES = 45


def state_text(shown: OutlineNode) -> str:
    state = shown.node.state
    return state.name or str(state) if isinstance(state, NumberTree) else text_of(state)


def facts_of(outline: Outline, shown: OutlineNode) -> list[str]:
    node = shown.node
    if shown.pruned:
        return [f"pruned: {size_text(node.state, outline.depth - node.ply)}"]
    is_number = isinstance(node.state, NumberTree) and node.kind == "finished"
    facts = [
        shown.value_text
        if not shown.is_read or (shown.value is not None and not is_number)
        else "",
        shown.window_text(shown.window) if node.kind == "searched" else "",
        f"{shown.hidden} below" if shown.hidden else "",
    ]
    return [fact for fact in facts if fact]


def text_lines(outline: Outline, shown: OutlineNode) -> list[str]:
    move = f"{shown.node.move}: " if shown.path else ""
    line = move + "  ".join([state_text(shown), *facts_of(outline, shown)])
    return branching(line, [text_lines(outline, child) for child in shown.children])


def folded_lines(outline: SearchOutline) -> list[str]:
    """The best line, and then as much of the rest, row by row, as fits a screen or two."""
    opened: set[Path] = {()}
    for path in [*outline.open_first()[:3], *islice(outline.row_by_row(), MOST_LINES)]:
        if sum(1 for _ in outline.show(opened | {path}).walk()) <= MOST_LINES:
            opened.add(path)
    return text_lines(outline, outline.show(opened))
