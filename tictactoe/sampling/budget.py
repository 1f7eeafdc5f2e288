"""MCTS with switches: a budget in iterations or seconds, and any phases. See mcts.py first."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from math import inf
from random import Random
from time import monotonic
from typing import Any

from tictactoe.errors import TooLarge, quote
from tictactoe.game.board import Board
from tictactoe.game.state import Move, State, Wrapper, legal_moves, require_unfinished
from tictactoe.notices import notify
from tictactoe.sampling.bandits import SQRT2
from tictactoe.sampling.mcts import Node, Rule, uct
from tictactoe.sampling.own_phases import (
    STANDARD,
    Phases,
    require_phases,
    vetted_phases,
    vetted_rule,
)
from tictactoe.validation import real_number, seconds_allowed, whole_number

ITERATIONS = 10_000
MOST_ITERATIONS = 10_000_000
MOST_BYTES = 1_000_000_000
OUT_OF_RANGE = (
    "some scores lie outside 0 to 1, the range that c is chosen for. MCTS expects a game's outcomes"
    " to lie from −1 to 1, so scale them down, or give an agent a larger c"
)


# The node selected, the node simulated from, and the score.
Iteration = tuple[Node, Node, float]


def iterate(root: Node, rng: Random, rule: Rule = uct, phases: Phases = STANDARD) -> Iteration:
    """One round of the four phases."""
    selected = phases.select(root, rule)
    leaf = phases.expand(selected, rng)
    score = phases.simulate(leaf.state, rng)
    phases.backpropagate(leaf, score)
    return selected, leaf, score


def uct_with(c: float) -> Rule:
    c = real_number("c", c, 0, 1000)
    return uct if c == SQRT2 else lambda node: uct(node, c)


def most_nodes(state: State) -> int:
    """How many fit in MOST_BYTES. A node, like its state, lists every move."""
    return MOST_BYTES // (500 + 16 * len(legal_moves(state)))


def grow(
    root: Node,
    iterations: int | None = None,
    *,
    seconds: float | None = None,
    rng: Random | None = None,
    rule: Rule = uct,
    phases: Phases = STANDARD,
) -> int:
    """Run until either budget is spent, by default 10,000 iterations. Returns how many ran."""
    if not isinstance(root, Node):
        raise ValueError(f"a search grows from Node(state), not from {quote(root)}")
    require_unfinished(root.state)
    rng, room = rng or Random(), most_nodes(root.state)
    if iterations is None:
        iterations = ITERATIONS if seconds is None else max(1, room - root.visits)
    elif whole_number("iterations", iterations, 1, MOST_ITERATIONS) > room:
        raise TooLarge(f"{iterations:,} iterations could take over 1 GB here: use at most {room:,}")
    deadline = inf if seconds is None else monotonic() + seconds_allowed(seconds)
    require_phases(phases)
    rule, phases = vetted_rule(rule), vetted_phases(phases, root.state)
    has_warned = False
    for done in range(1, iterations + 1):
        score = iterate(root, rng, rule, phases)[2]
        if not (0 <= score <= 1 or has_warned):
            has_warned = True
            notify(OUT_OF_RANGE)
        if seconds is not None and monotonic() > deadline:
            return done
    return iterations


class _Noting(Wrapper):
    """The same state, which notes any outcome beyond ±1 that play from it reaches."""

    __slots__ = ("moves", "outcome", "_strays")

    def __init__(self, inner: Any, strays: set[float]) -> None:
        self.inner, self._strays = inner, strays
        self.moves, self.outcome = inner.moves, inner.outcome
        if abs(self.outcome or 0) > 1:
            strays.add(self.outcome)

    def play(self, move: Move) -> _Noting:
        return _Noting(self.inner.play(move), self._strays)


def minding_the_range(search: Callable[[State, int, Random], Move]) -> Callable[..., Move]:
    """For the plain `mcts`, whose listing stays free of the notice."""

    @wraps(search)
    def entry(state: State, iterations: int, rng: Random) -> Move:
        strays = set[float]()
        move = search(state if type(state) is Board else _Noting(state, strays), iterations, rng)
        if strays:
            notify(OUT_OF_RANGE)
        return move

    return entry
