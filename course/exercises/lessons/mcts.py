"""Lesson 06: the four phases, and keeping the tree between moves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from random import Random

from course.exercises.comparing import AnyOf, agrees, compare
from course.exercises.evidence import Case, written
from course.exercises.exercise import Bug, Exercise, Mistake
from course.exercises.lessons import rollouts
from course.exercises.slips import RETURNS_NONE
from course.exercises.trial import Trial
from tictactoe.game import Board
from tictactoe.sampling import Node, grow, phases, sharp_rollout, ucb1
from widgets.drawing.galleries import captioned, gallery
from widgets.drawing.picture import Picture

LATE, MIDDLE = Board.parse("XO./X.O/.XO"), Board.parse("X../.O./..X")


def _tree(board: Board, iterations: int) -> Node:
    root = Node(board)
    if iterations:
        grow(root, iterations, rng=Random(1))
    return root


def _walk(node: Node) -> Iterator[Node]:
    yield node
    for child in node.children:
        yield from _walk(child)


def _line_to(node: Node) -> list[Node]:
    return [*_line_to(node.parent), node] if node.parent else [node]


def _line_picture(node: Node, title: str, caption: Callable[[Node], str]) -> Picture:
    return gallery(title, [captioned(n.state, caption(n), 84, n.move) for n in _line_to(node)])


def _highest(score: Callable[[Node, Node, float], float]) -> Callable[[Node, float], AnyOf]:
    def best(node: Node, c: float) -> AnyOf:
        scores = {child: score(child, node, c) for child in node.children}
        return AnyOf([child for child in scores if scores[child] > max(scores.values()) - 1e-9])

    return best


def _ucb1_of(child: Node, node: Node, c: float) -> float:
    return ucb1(child.total, child.visits, node.visits, c)


UCT_BUGS = (
    Bug(
        "parent's and child's visits swapped in UCB1",
        "`visits` is the child's, and `all_visits` is its parent's.",
        (
            _highest(lambda child, node, c: ucb1(child.total, node.visits, child.visits, c)),
            _highest(lambda child, node, c: ucb1(child.total, child.visits, child.visits, c)),
        ),
    ),
    Bug(
        "taking the lowest score",
        "Each child's tally is already for the player who chooses it, so always take the highest.",
        (_highest(lambda child, node, c: -_ucb1_of(child, node, c)),),
    ),
    Bug(
        "c is ignored",
        "Pass on the `c` that you are given.",
        (_highest(lambda child, node, c: _ucb1_of(child, node, 2**0.5)),),
    ),
    Bug(
        "returning the score or the move, not the child",
        "`max(children, key=...)` returns the child itself.",
        (
            lambda node, c: max(_ucb1_of(child, node, c) for child in node.children),
            lambda node, c: AnyOf([child.move for child in _highest(_ucb1_of)(node, c).options]),
        ),
    ),
    Bug(
        "the mean is divided twice",
        "`ucb1` takes the child's `total`, and divides it by the visits itself.",
        (_highest(lambda n, node, c: ucb1(n.total / n.visits, n.visits, node.visits, c)),),
    ),
)


def _draw_children(case: Case, expected: str, got: str) -> Picture:
    node, c = case
    parts = [
        captioned(n.state, f"{n.total:g}/{n.visits}: {_ucb1_of(n, node, c):.2f}", 84, n.move)
        for n in node.children
    ]
    return gallery(
        f"The children of a node with {node.visits} visits.", parts, "total/visits: UCB1"
    )


def _examine_uct(trial: Trial) -> str:
    trees = [_tree(board, size) for board in (LATE, MIDDLE) for size in (8, 12, 20, 35, 60, 150)]
    cases = [(tree, c) for tree in trees for c in (2**0.5, 0.2, 5)]
    compare(trial, cases, _highest(_ucb1_of), UCT_BUGS, _draw_children)
    return f"It picks the right child in {len(cases)} cases, with three values of c."


UCT = Exercise(
    "uct",
    _examine_uct,
    (phases.uct,),
    (
        "A child's score is `ucb1(child.total, child.visits, node.visits, c)`.",
        "You want the child with the highest score, as you wanted the move in `my_best_move`.",
    ),
    UCT_BUGS,
)


def uct(node: Node) -> Node:
    """The real rule, with a plain complaint where there is nothing to choose from."""
    if not node.children:
        raise ValueError("the rule was asked to choose among no children")
    return phases.uct(node)


def least_visited(node: Node) -> Node:
    return min(node.children, key=lambda child: child.visits)


def _select(
    node: Node,
    rule: phases.Rule,
    goes_on: Callable[[Node], object] = lambda node: node.children and not node.untried,
    most_steps: int = 99,
) -> Node:
    while goes_on(node) and most_steps:
        node, most_steps = rule(node), most_steps - 1
    return node


SELECT_BUGS = (
    Bug(
        "walking past untried moves",
        "Stop at the first node that has an untried move, even if it has children too. Otherwise"
        " its other moves never get a chance.",
        (
            partial(_select, goes_on=lambda node: node.children),
            partial(_select, goes_on=lambda node: node.children or not node.untried),
        ),
    ),
    Bug(
        "finished games skipped or expanded",
        "A finished game has no untried moves and no children either. Stop there too.",
        (partial(_select, goes_on=lambda node: not node.untried),),
    ),
    Bug(
        "only one step down",
        "Keep walking, with `while`, until one of the two reasons to stop applies.",
        (partial(_select, most_steps=1),),
    ),
    Bug(
        "the rule is ignored",
        "Choose each child with the `rule` that you are given.",
        (lambda node, rule: _select(node, phases.uct),),
    ),
)


@cache
def _select_cases() -> list[Case]:
    trees = [_tree(board, size) for board in (LATE, MIDDLE) for size in (*range(24), 60, 150)]
    return [(tree, rule) for rule in (uct, least_visited) for tree in trees]


def _draw_selection(case: Case, expected: str, got: str) -> Picture:
    def caption(node: Node) -> str:
        return f"{len(node.children)} children, {len(node.untried)} untried"

    return _line_picture(phases.select(*case), "The right walk, from the root down.", caption)


def _examine_select(trial: Trial) -> str:
    _select_cases.cache_clear()  # An earlier answer may have changed the trees.
    compare(trial, _select_cases(), phases.select, SELECT_BUGS, _draw_selection)
    return f"It stops at the right node in {len(_select_cases())} cases, with two different rules."


SELECT = Exercise(
    "select",
    _examine_select,
    (phases.select,),
    (
        "You go on from a node only if it has children and has no untried move. That is the"
        " condition of a `while` loop.",
        "The child to go to is `rule(node)`.",
    ),
    SELECT_BUGS,
)

EXPANDS_THE_END = Bug(
    "finished games skipped or expanded",
    "A finished game, won or drawn, has nothing in `untried`. Return the node itself.",
)
RETURNS_PARENT = Bug("the new child is not returned", "The rollout must start from the new node.")
NOT_LINKED = Bug(
    "the child is not linked in",
    "Make it with `Node(state, node, move)`, and append it to `node.children`.",
)
STAYS_UNTRIED = Bug(
    "the move stays untried", "Remove it from `node.untried`, or it will be added again and again."
)
ALL_AT_ONCE = Bug("every move is expanded", "Add just one child in each iteration.")
SAME_STATE = Bug("the move is never played", "The child's state is `node.state.play(move)`.")


def _check_expansion(trial: Trial, node: Node) -> None:
    untried, before = list(node.untried), len(node.children)
    child = trial(node, Random(0))
    if len(node.children) > before + 1:
        raise trial.mistake(f"added {len(node.children) - before} children", ALL_AT_ONCE)
    if not isinstance(child, Node) or child is node:
        raise trial.mistake(f"returned {written(child)}", RETURNS_PARENT)
    if child.parent is not node or child not in node.children or child.move not in untried:
        raise trial.mistake("made a node that lacks its parent, its move or its place", NOT_LINKED)
    if child.state != node.state.play(child.move):
        raise trial.mistake(f"gave move {child.move} the state {child.state}", SAME_STATE)
    if sorted(node.untried) != sorted(set(untried) - {child.move}):
        what = f"added move {child.move}, and left `untried` as {node.untried}"
        raise trial.mistake(what, STAYS_UNTRIED)


def _examine_expand(trial: Trial) -> str:
    for board in (LATE, MIDDLE):
        node = Node(board)
        for _ in board.moves:
            _check_expansion(trial, node)
    for end in (Node(LATE.play(7)), Node(Board.parse("XOX/XOO/OXX"))):
        if trial.attempt(end, Random(0)) is not end or end.children:
            what = "did not simply return that node, where the game is over"
            raise trial.mistake(what, EXPANDS_THE_END)
    return "It adds one linked child at a time, and leaves a finished game alone."


EXPAND = Exercise(
    "expand",
    _examine_expand,
    (phases.expand,),
    (
        "If `node.untried` is empty, the game is over there. Return `node`.",
        "Otherwise pick a move from it with `rng.choice`, and `remove` that move from the list.",
        "The child is `Node(node.state.play(move), node, move)`. Append it to `node.children`, and"
        " return it.",
    ),
    (EXPANDS_THE_END, RETURNS_PARENT, NOT_LINKED, STAYS_UNTRIED, ALL_AT_ONCE, SAME_STATE),
)

MISSES_WINS = Bug(
    "a win is passed up",
    "Before each move, look at `winning_squares(state, state.to_move)`, whichever player it is.",
)


def _examine_simulate(trial: Trial) -> str:
    rollouts.check_playouts(trial)
    for board, winner in ((LATE, "X"), (Board.parse("XX./OO./X.."), "O")):
        for seed in range(30):
            if not agrees(score := trial(board, Random(seed)), 0):
                raise trial.mistake(
                    f"returned {written(score)}, but {winner} wins at once", MISSES_WINS
                )
    # Here X has two threats, so only a playout that looks for wins after its first move ends so.
    fork = Board.parse("X.X/.O./O.X")
    if not all(agrees(trial(fork, Random(seed)), 1) for seed in range(30)):
        raise trial.mistake("let X miss a win after O's move", MISSES_WINS)
    return "It takes every win that it sees, varies its games, and scores each one rightly."


SIMULATE = Exercise(
    "sharp_rollout",
    _examine_simulate,
    (sharp_rollout,),
    (
        "Start from your rollout of lesson 05. Only the choice of the move changes.",
        "`winning_squares(state, state.to_move) or state.moves` is the wins if there are any, and"
        " every move if not.",
        *rollouts.ROLLOUT_HINTS[:1],
    ),
    (MISSES_WINS,),
)

ROOT_MISSED = Bug(
    "the root not updated",
    "Go on until `node` is None. The root's visits are in every child's UCB1.",
)
NOT_FLIPPED = Bug(
    "crediting the wrong player",
    "`score` belongs to the first node. Each node above it is the other player's, and gets"
    " `1 - score` of the one below.",
)
NEGATED = Bug(
    "flipping with a minus sign", "Scores run from 0 to 1, so the other side's is `1 - score`."
)
STOPS_AT_LEAF = Bug("only one node is updated", "Follow `node.parent` all the way up.")
OVERWRITES = Bug("a tally is not added to", "Add 1 to `visits`, and add the score to `total`.")


def _backing_bug(gains: list[tuple[int, float]], score: float) -> Bug:
    """`gains` are (visits, total), from the leaf up."""
    visits, totals = ([gain[part] for gain in gains] for part in (0, 1))
    if visits == [1] * len(gains):
        flips = all(agrees(abs(total), score) for total in totals) and min(totals) < 0
        keeps_range = all(agrees(t, score) or agrees(t, 1 - score) for t in totals)
        return NEGATED if flips else NOT_FLIPPED if keeps_range else OVERWRITES
    if visits == [1] * (len(gains) - 1) + [0]:
        return ROOT_MISSED
    return STOPS_AT_LEAF if visits[0] == 1 and not any(visits[1:]) else OVERWRITES


def _examine_backpropagate(trial: Trial) -> str:
    for depth in (2, 3, 1, 0):
        for score in (1, 0, 0.5, 0.75):
            leaf = next(n for n in _walk(_tree(MIDDLE, 120)) if len(_line_to(n)) == depth + 1)
            line = _line_to(leaf)[::-1]
            before = [(node.visits, node.total) for node in line]
            trial(leaf, score)
            gains = [(n.visits - v, n.total - t) for n, (v, t) in zip(line, before, strict=True)]
            wanted = [(1, 1 - score if up % 2 else score) for up in range(len(line))]
            if not agrees(gains, wanted):
                told = {
                    node: f"needs +1 visit, +{right[1]:g}; got {got[0]:+g}, {got[1]:+g}"
                    for node, got, right in zip(line, gains, wanted, strict=True)
                }
                message = (
                    f"A score of {score} at the last of these nodes changed their tallies wrongly."
                )
                picture = _line_picture(leaf, "From the root down.", told.__getitem__)
                raise Mistake(message, _backing_bug(gains, score), picture)
    return "Every node up to the root gains a visit, and the score flips at each level."


BACKPROPAGATE = Exercise(
    "backpropagate",
    _examine_backpropagate,
    (phases.backpropagate,),
    (
        "Loop `while node is not None`, and end each round with `node = node.parent`.",
        "In the loop, add 1 to `node.visits` and `score` to `node.total`. Then turn the score round"
        " for the other player.",
    ),
    (ROOT_MISSED, NOT_FLIPPED, NEGATED, STOPS_AT_LEAF, OVERWRITES),
)

TOO_SHALLOW = Bug(
    "the node is in the tree, but is not found",
    "Look at every grandchild before you give up, and compare `node.state == state`, with `==`.",
)
KEEPS_PARENT = Bug(
    "the new root still has a parent",
    "Set its `parent` to None, or backpropagation will climb on into the old tree.",
)
WRONG_POSITION = Bug(
    "a tree for another position",
    "If no node has this state, as after an undo or a new game, start afresh with `Node(state)`.",
)


def _examine_reuse(trial: Trial) -> str:
    for first, second in ((0, 0), (3, 2), (5, 4)):
        root = _tree(MIDDLE, 400)
        wanted = root.children[first].children[second]
        if (got := trial(root, Board.parse(str(wanted.state)))) is not wanted:
            what = f"returned {written(got)}, but the tree holds {written(wanted)}"
            raise trial.mistake(what, TOO_SHALLOW if isinstance(got, Node) else None)
        if wanted.parent is not None:
            raise trial.mistake("returned the right node, with its parent still set", KEEPS_PARENT)
    for state in (Board(), MIDDLE.play(2).play(3)):
        got = trial(_tree(MIDDLE, 3), state)
        if not isinstance(got, Node) or got.state != state or got.parent is not None:
            what = f"returned {written(got)} for a position that is not in the tree"
            raise trial.mistake(what, RETURNS_NONE if got is None else WRONG_POSITION)
    return "It finds the position two moves on, cuts it loose, and starts afresh when it must."


REUSE = Exercise(
    "reuse",
    _examine_reuse,
    (phases.reuse,),
    (
        "Two loops: over `root.children`, and over each one's `children`. Compare each `.state`.",
        "When you find the node, set its `parent` to None before you return it.",
        "After the loops, return `Node(state)`.",
    ),
    (TOO_SHALLOW, KEEPS_PARENT, WRONG_POSITION),
)
