"""A tree in other forms: a Graphviz graph for people's own slides, and plain text."""

from __future__ import annotations

from typing import Any

import graphviz

from tictactoe.game import Board
from tictactoe.search.outline import Outline, SearchOutline, Shown
from tictactoe.search.text_tree import facts_of, state_text
from widgets.drawing.svg import printable
from widgets.drawing.theme import PALETTE
from widgets.tree.layout import NoGraphviz, run_dot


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
        state = state_text(shown)
        rows = state.split("/") if isinstance(shown.node.state, Board) else [state]
        label = r"\n".join(_as_text(row) for row in [*rows, *facts_of(outline, shown)])
        colour = {"color": PALETTE["x" if shown.maximises else "o"][0]}
        graph.node(_name(shown), graphviz.nohtml(label), **colour | look(shown))
        for child in shown.children:
            move = _as_text(child.node.move)
            graph.edge(_name(shown), _name(child), move, **look(child))
    return graph


def _name(shown: Shown) -> str:
    return shown.key.replace("-", "_")
