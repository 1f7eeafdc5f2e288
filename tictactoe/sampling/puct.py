"""PUCT, AlphaZero's search: MCTS in which a guide, such as a network, replaces the rollout.

The guide gives each new position a value, and each of its moves a prior. Selection takes the child
with the highest

    mean + c × prior × √(the parent's visits) / (1 + visits)

David Silver and others, "Mastering the game of Go without human knowledge", Nature 550 (2017),
after Christopher Rosin, "Multi-armed bandits with episode context" (2011). Lesson 11.
"""

from collections.abc import Callable, Sequence
from math import inf, sqrt
from random import Random

from tictactoe.game.board import Board
from tictactoe.game.rules import Permutation
from tictactoe.sampling.mcts import Node, Rule, backpropagate, select

# A share for each legal move. The shares add up to 1.
Policy = dict[int, float]
# For each board: a policy, and a value for the player about to move.
Guide = Callable[[Sequence[Board]], list[tuple[Policy, float]]]
Example = tuple[Board, Policy, float]


def puct(node: Node, c: float = 1.5) -> Node:
    """The child with the highest mean plus a bonus that follows its prior."""
    shared = c * sqrt(node.visits)
    best = -inf
    for child in node.children:
        mean = child.total / child.visits if child.visits else 0.5
        score = mean + shared * child.prior / (1 + child.visits)
        if score > best:
            best, chosen = score, child
    return chosen


def expand_all(node: Node, priors: Policy) -> None:
    """Give `node` all its children at once, each with its prior."""
    for move in node.untried:
        child = Node(node.state.play(move), node, move)
        child.prior = priors[move]
        node.children.append(child)
    node.untried = []


def guided_round(roots: Sequence[Node], guide: Guide, rule: Rule = puct) -> None:
    """One iteration in each of several trees, so that the guide gets one batch."""
    leaves = [select(root, rule) for root in roots]
    waiting = [leaf for leaf in leaves if leaf.untried]
    opinions = dict(zip(waiting, guide([leaf.state for leaf in waiting]), strict=True))
    for leaf in leaves:
        value = leaf.state.outcome
        if value is None:
            priors, value = opinions[leaf]
            expand_all(leaf, priors)
        backpropagate(leaf, (1 - value) / 2)  # a score for whoever moved in


def add_noise(root: Node, share: float, rng: Random) -> None:
    """Blend Dirichlet noise into the root's priors, so that no move is ruled out for good."""
    noise = [rng.gammavariate(min(1, 10 / len(root.children)), 1) for _ in root.children]
    for child, amount in zip(root.children, noise, strict=True):
        child.prior += share * (amount / sum(noise) - child.prior)


def guided_search(
    boards: Sequence[Board],
    guide: Guide,
    simulations: int,
    rule: Rule = puct,
    noise: Callable[[Node], None] | None = None,
) -> list[Node]:
    """A tree for each board. `noise(root)` may change the priors first."""
    roots = [Node(board) for board in boards]
    guided_round(roots, guide, rule)
    if noise:
        for root in roots:
            noise(root)
    for _ in range(simulations):
        guided_round(roots, guide, rule)
    return roots


def training_targets(roots: Sequence[Node], end: Board) -> list[Example]:
    """One example for each search in a game: (board, policy, value)."""
    examples = []
    for root in roots:
        visits = sum(child.visits for child in root.children)
        policy = {child.move: child.visits / visits for child in root.children}
        value = 0 if end.winner is None else 1 if end.winner == root.state.to_move else -1
        examples.append((root.state, policy, float(value)))
    return examples


def turned_example(example: Example, symmetry: Permutation) -> Example:
    """The same example, on the board turned or flipped."""
    board, policy, value = example
    moved = {symmetry[move]: share for move, share in policy.items()}
    return board.transformed(symmetry), moved, value
