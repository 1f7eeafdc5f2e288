"""Monte Carlo tree search: a tree grown by random games, deepest where the play is best.

Each iteration selects a path down the tree, expands it by one node, simulates a game from there,
and backpropagates its score: 1 for a win, ½ for a draw and 0 for a loss, so that one player's score
is 1 minus the other's. Selection takes, at each node, the child with the highest UCB1:

    total / visits + c × √(ln(the parent's visits) / visits)

Rémi Coulom, "Efficient selectivity and backup operators in Monte-Carlo tree search" (2006). UCB1 in
a tree is called UCT: Levente Kocsis and Csaba Szepesvári, "Bandit based Monte-Carlo planning"
(2006). Lesson 06.

`mcts` is the whole algorithm. The "mcts" agent runs the same phases through budget.py, with
switches: a clock, another c, phases of your own, and `reuse`, which keeps a tree for the next move.
"""

from __future__ import annotations

from collections.abc import Callable
from math import inf, log, sqrt
from random import Random

from tictactoe.game.state import AnyState, Move, State
from tictactoe.sampling.rollouts import rollout


class Node:
    """A position in the tree. Its scores are for the player who moved into it."""

    prior = 0.0  # used only in lesson 11

    def __init__(self, state: AnyState, parent: Node | None = None, move: Move = None) -> None:
        self.state = state
        self.parent = parent
        self.move = move  # the move that led here from the parent
        self.children: list[Node] = []
        # The moves that have no child yet.
        self.untried = list(state.moves) if state.outcome is None else []
        self.visits = 0
        self.total = 0.0  # the sum of the scores of those visits

    def __repr__(self) -> str:
        return f"<node {self.state}: {self.total:g} from {self.visits} visits>"


# Picks the child of a node that gets the next visit.
Rule = Callable[[Node], Node]


def mcts(state: State, iterations: int, rng: Random) -> Move:
    """The move that Monte Carlo tree search picks in `state`."""
    root = Node(state)
    for _ in range(iterations):
        # Walk down the tree, as far as a node with a move still to try.
        node = select(root, uct)
        # Add a child for that move.
        node = expand(node, rng)
        # Play one random game from there.
        score = simulate(node.state, rng)
        # Count its result in every node on the way back up.
        backpropagate(node, score)
    # A mean can be luck, but many visits cannot.
    best = max(root.children, key=lambda child: child.visits)
    return best.move


def uct(node: Node, c: float = 2**0.5) -> Node:
    """The child with the highest UCB1. Each child has had a visit."""
    # The part of the bonus that is the same for every child.
    shared = c * sqrt(log(node.visits))
    best = -inf
    for child in node.children:
        score = child.total / child.visits + shared / sqrt(child.visits)
        if score > best:
            best, chosen = score, child
    return chosen


def select(node: Node, rule: Rule) -> Node:
    """Walk down to a node that has an untried move, or that ends the game."""
    while node.children and not node.untried:
        node = rule(node)
    return node


def expand(node: Node, rng: Random) -> Node:
    """Give `node` one new child, and return it. A finished game returns itself."""
    if not node.untried:
        return node
    move = rng.choice(node.untried)
    node.untried.remove(move)
    child = Node(node.state.play(move), node, move)
    node.children.append(child)
    return child


def simulate(state: State, rng: Random) -> float:
    """A score for the player who moved into `state`."""
    return rollout(state, rng)


def backpropagate(node: Node | None, score: float) -> None:
    """Count one visit at `node` and at every node above it."""
    while node is not None:
        node.visits += 1
        node.total += score
        score = 1 - score  # the node above belongs to the other player
        node = node.parent


def reuse(root: Node, state: State) -> Node:
    """The part of the old tree that begins at `state`, or else a new root."""
    nearby = [root, *root.children]
    for child in root.children:
        nearby += child.children
    for node in nearby:
        if node.state == state:
            node.parent = None  # lets go of the rest of the old tree
            return node
    return Node(state)
