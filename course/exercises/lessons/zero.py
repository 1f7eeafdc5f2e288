"""Lesson 11: PUCT, the training targets, and turning an example."""

from __future__ import annotations

from collections.abc import Callable
from math import sqrt
from random import Random

from course.exercises.comparing import AnyOf, boards, compare
from course.exercises.evidence import Case
from course.exercises.exercise import Bug, Exercise
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.judging import Game
from tictactoe.sampling import Node, guided
from tictactoe.sampling.guided import Example
from widgets.drawing.galleries import captioned, gallery
from widgets.drawing.picture import Picture


def _searched(board: Board, rng: Random) -> Node:
    """A root with made-up priors and tallies."""
    root, weights = Node(board), {move: rng.randint(1, 9) ** 2 for move in board.moves}
    guided.expand_all(root, {move: w / sum(weights.values()) for move, w in weights.items()})
    for child in root.children:
        child.visits = rng.choice([0, 1, 2, 4, 8]) if child is not root.children[0] else 4
        child.total = rng.randint(0, 2 * child.visits) / 2
    root.visits = 1 + sum(child.visits for child in root.children)
    return root


def _puct(
    unvisited: float | None = 0.5,
    bonus: Callable[[Node, int], float] = lambda n, whole: n.prior * sqrt(whole) / (1 + n.visits),
) -> Callable[[Node, float], AnyOf]:
    def best(node: Node, c: float) -> AnyOf:
        scores = {
            n: (n.total / n.visits if n.visits or unvisited is None else unvisited)
            + c * bonus(n, node.visits)
            for n in node.children
        }
        return AnyOf([child for child in scores if scores[child] > max(scores.values()) - 1e-9])

    return best


def _puct_without_brackets(node: Node, c: float) -> AnyOf:
    return _puct(bonus=lambda n, whole: n.prior * sqrt(whole) + n.visits / c)(node, c)


PUCT_BUGS = (
    Bug(
        "the wrong mean for an unvisited child",
        "It counts as 0.5, neither good nor bad. Unlike in UCB1, it need not come first.",
        tuple(_puct(unvisited=mean) for mean in (None, 0, 1, float("inf"))),
    ),
    Bug(
        "the prior is left out",
        "Each child's bonus is multiplied by `child.prior`.",
        (_puct(bonus=lambda n, whole: sqrt(whole) / (1 + n.visits)),),
    ),
    Bug(
        "a bracket is missing",
        "Divide by `(1 + child.visits)`, with the brackets.",
        (_puct_without_brackets,),
    ),
    Bug(
        "parent's and child's visits swapped",
        "The root goes over the parent's visits, and you divide by 1 + the child's.",
        (_puct(bonus=lambda n, whole: n.prior * sqrt(n.visits) / (1 + whole)),),
    ),
)


def _draw_children(case: Case, expected: str, got: str) -> Picture:
    node = case[0]
    parts = [
        captioned(n.state, f"{n.total:g}/{n.visits}, prior {n.prior:.2f}", 96, n.move)
        for n in node.children
    ]
    return gallery(f"The children of a node with {node.visits} visits.", parts)


def _examine_puct(trial: Trial) -> str:
    rng = Random(0)
    cases = [(_searched(Board.parse("XO./.X./.O."), rng), c) for c in (1.5, 0.5, 4) * 25]
    compare(trial, cases, _puct(), PUCT_BUGS, _draw_children)
    return f"It picks the right child in {len(cases)} cases, with three values of c."


PUCT = Exercise(
    "puct",
    _examine_puct,
    (guided.puct,),
    (
        "Start from your `my_uct` of lesson 06. Only the score changes.",
        "The mean is `child.total / child.visits`, or 0.5 if it has no visits. The bonus is"
        " `c * child.prior * sqrt(node.visits) / (1 + child.visits)`.",
    ),
    PUCT_BUGS,
)


def _targets(
    share: Callable[[Node, Node], float] = lambda child, root: child.visits / (root.visits - 1),
    value: Callable[[Board, Board], float] | None = None,
) -> Callable[[list[Node], Board], list[Example]]:
    def examples(roots: list[Node], end: Board) -> list[Example]:
        right = guided.training_targets(roots, end)
        return [
            (
                board,
                {n.move: share(n, root) for n in root.children},
                value(board, end) if value else v,
            )
            for root, (board, _, v) in zip(roots, right, strict=True)
        ]

    return examples


def _for(mark: str, end: Board) -> float:
    return 0 if end.winner is None else 1 if end.winner == mark else -1


TARGET_BUGS = (
    Bug(
        "the shares do not add up to 1",
        "Divide by the sum of the children's visits. The root has one more than that.",
        (_targets(lambda n, root: n.visits), _targets(lambda n, root: n.visits / root.visits)),
    ),
    Bug(
        "teaching the network its own priors",
        "The lesson is what the search found: the visits.",
        (_targets(lambda n, root: n.prior),),
    ),
    Bug(
        "one value for both players",
        "Each value belongs to the player to move on that board, so it flips along the game.",
        (
            _targets(value=lambda board, end: _for("X", end)),
            _targets(value=lambda board, end: end.outcome or 0),
        ),
    ),
    Bug(
        "a draw scored as a loss",
        "After a draw `end.winner` is None, and every value is 0.",
        (_targets(value=lambda board, end: _for(board.to_move, end) or -1),),
    ),
)


def _examine_targets(trial: Trial) -> str:
    rng, start = Random(0), Board.parse("XO./X.O/.XO")
    games = [Game(start, moves) for moves in ((7,), (5, 3), (3, 5, 7), (3, 7, 5), (5, 7, 3))]
    cases = [([_searched(board, rng) for board in game.states[:-1]], game.end) for game in games]
    compare(trial, cases, guided.training_targets, TARGET_BUGS)
    return "Its policies follow the visits, and its values the results."


TARGETS = Exercise(
    "training_targets",
    _examine_targets,
    (guided.training_targets,),
    (
        "Make one tuple for each root. Its board is `root.state`.",
        "The policy is a dict from `child.move` to its share of all the children's visits.",
        "For the value, compare `end.winner` with `root.state.to_move`.",
    ),
    TARGET_BUGS,
)

TURN_BUGS = (
    Bug(
        "symmetric board with an unmapped move",
        "The policy must turn with the board: each share moves to `symmetry[move]`.",
        (lambda example, symmetry: (example[0].transformed(symmetry), *example[1:]),),
    ),
    Bug(
        "the board is not turned",
        "Use `board.transformed(symmetry)`.",
        (lambda example, s: (example[0], *guided.turned_example(example, s)[1:]),),
    ),
)


def _examine_turn(trial: Trial) -> str:
    examples = [
        (board, {move: move / sum(board.moves) for move in board.moves}, float(index % 3 - 1))
        for index, board in enumerate(boards(4)[-400::40])
    ]
    cases = [(example, symmetry) for example in examples for symmetry in Board().rules.symmetries]
    compare(trial, cases, guided.turned_example, TURN_BUGS)
    return "It turns the board and the policy together, in all eight ways."


TURN = Exercise(
    "turned_example",
    _examine_turn,
    (guided.turned_example,),
    ("Unpack the three parts. Turn the board, give the policy new keys, and keep the value.",),
    TURN_BUGS,
)
