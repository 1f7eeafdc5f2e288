"""An MCTS tree as lines of text."""

from __future__ import annotations

from tictactoe.sampling.phases import Node
from tictactoe.words import counted

MOST_NODES = 30


def busiest(root: Node) -> list[Node]:
    """The root, its children and the most visited nodes below, each after its parent."""
    shown, frontier = [root], list(root.children)
    while frontier and len(shown) < MOST_NODES:
        node = max(frontier, key=lambda n: (n.parent is root and len(shown) <= 9, n.visits))
        frontier.remove(node)
        shown.append(node)
        frontier += node.children
    return shown


def mcts_lines(root: Node) -> list[str]:
    shown = set(busiest(root))

    def lines(node: Node, stem: str, branch: str) -> list[str]:
        children = sorted(shown.intersection(node.children), key=lambda n: (-n.visits, str(n.move)))
        folded = len(node.children) - len(children)
        move = "" if node is root else f"{node.move}: "
        line = f"{stem}{branch}{move}{node.state}  {node.total:g}/{node.visits}"
        found = [line + (f"  {counted(folded, 'move')} folded" if folded else "")]
        stem += {"├─ ": "│  ", "└─ ": "   ", "": ""}[branch]
        for child in children:
            found += lines(child, stem, "└─ " if child is children[-1] else "├─ ")
        return found

    return lines(root, "", "")
