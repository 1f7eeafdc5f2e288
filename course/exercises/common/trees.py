"""Small MCTS trees for a learner's phase to work on."""

from collections.abc import Callable
from random import Random

from tictactoe.game import Board
from tictactoe.sampling import Node, grow
from tictactoe.sampling.puct import expand_all
from widgets.drawing.galleries import captioned, gallery
from widgets.drawing.picture import Picture

LATE, MIDDLE = Board.parse("XO./X.O/.XO"), Board.parse("X../.O./..X")


def grown_tree(board: Board, iterations: int) -> Node:
    root = Node(board)
    if iterations:
        grow(root, iterations, rng=Random(1))
    return root


def line_to(node: Node) -> list[Node]:
    return [*line_to(node.parent), node] if node.parent else [node]


def line_picture(node: Node, title: str, caption: Callable[[Node], str]) -> Picture:
    return gallery(title, [captioned(n.state, caption(n), 84, n.move) for n in line_to(node)])


def children_picture(
    node: Node, caption: Callable[[Node], str], side: int, expected: str, got: str, legend: str = ""
) -> Picture:
    """Marks the child that was the answer, and the one that the function gave."""

    def label(child: Node) -> str:
        if repr(child) in expected:
            return " (right)"
        return " (yours)" if repr(child) in got else ""

    parts = [captioned(n.state, caption(n) + label(n), side, n.move) for n in node.children]
    return gallery(f"The children of a node with {node.visits} visits.", parts, legend)


def guided_root(board: Board, rng: Random) -> Node:
    """A root with made-up priors and tallies."""
    root, weights = Node(board), {move: rng.randint(1, 9) ** 2 for move in board.moves}
    expand_all(root, {move: w / sum(weights.values()) for move, w in weights.items()})
    for child in root.children:
        child.visits = rng.choice([0, 1, 2, 4, 8]) if child is not root.children[0] else 4
        child.total = rng.randint(0, 2 * child.visits) / 2
    root.visits = 1 + sum(child.visits for child in root.children)
    return root
