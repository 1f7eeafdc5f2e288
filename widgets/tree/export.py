"""A tree in other forms: a Graphviz graph for people's own slides, and plain text."""

from __future__ import annotations

from typing import Any

import graphviz

from tictactoe.game import Board, NumberTree
from widgets.drawing.svg import printable
from widgets.drawing.theme import PALETTE
from widgets.tree.layout import NoGraphviz, run_dot
from widgets.tree.outline import Outline, SearchOutline, Shown, size_text


class Digraph(graphviz.Digraph):
    """A graphviz.Digraph that a notebook can show even where no `dot` is installed."""

    def _repr_mimebundle_(self, *_: Any, **__: Any) -> dict[str, str]:
        try:
            return {"image/svg+xml": run_dot(self.source, "svg"), "text/plain": self.source}
        except NoGraphviz:
            return {"text/plain": self.source}


def _as_text(words: object) -> str:
    # Graphviz reads entities such as &lt; even in a plain label.
    text: str = graphviz.escape(printable(words).replace("&", "&amp;"))
    return text


def _state_text(shown: Shown) -> str:
    state = shown.node.state
    return state.name or str(state) if isinstance(state, NumberTree) else str(state)


def _facts(outline: Outline, shown: Shown) -> list[str]:
    node = shown.node
    if shown.pruned:
        return [f"pruned: {size_text(node.state, outline.depth - node.ply)}"]
    is_number = isinstance(node.state, NumberTree) and node.kind == "finished"
    facts = [
        shown.value_text if shown.value is not None and not is_number else "",
        shown.window_text(shown.window) if node.kind == "searched" else "",
        f"{shown.hidden} below" if shown.hidden else "",
    ]
    return [fact for fact in facts if fact]


def digraph(outline: Outline, root: Shown, title: str) -> Digraph:
    best = set(outline.best_line) if isinstance(outline, SearchOutline) else set()
    graph = Digraph(
        "tree",
        graph_attr={"ordering": "out", "label": _as_text(title), "labelloc": "t"},
        node_attr={"shape": "box", "fontname": "monospace"},
    )

    def look(shown: Shown) -> dict[str, str]:
        if shown.pruned:
            return {"style": "dashed", "color": "gray", "fontcolor": "gray40"}
        return {"style": "bold"} if shown.node in best else {}

    for shown in root.walk():
        state = _state_text(shown)
        rows = state.split("/") if isinstance(shown.node.state, Board) else [state]
        label = r"\n".join(_as_text(row) for row in [*rows, *_facts(outline, shown)])
        colour = {"color": PALETTE["x" if shown.maximises else "o"][0]}
        graph.node(_name(shown), graphviz.nohtml(label), **colour | look(shown))
        for child in shown.children:
            move = _as_text(child.node.move)
            graph.edge(_name(shown), _name(child), move, **look(child))
    return graph


def _name(shown: Shown) -> str:
    return shown.key.replace("-", "_")


def text_lines(outline: Outline, shown: Shown, stem: str = "", branch: str = "") -> list[str]:
    move = f"{shown.node.move}: " if shown.path else ""
    lines = [f"{stem}{branch}{move}" + "  ".join([_state_text(shown), *_facts(outline, shown)])]
    stem += {"├─ ": "│  ", "└─ ": "   ", "": ""}[branch]
    for child in shown.children:
        lines += text_lines(outline, child, stem, "└─ " if child is shown.children[-1] else "├─ ")
    return lines
