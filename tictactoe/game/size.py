"""Refusing, before it starts, a search that would not finish."""

from __future__ import annotations

import inspect
import random
from collections.abc import Callable
from functools import lru_cache, wraps
from math import inf
from typing import Any, TypeVar, cast

from tictactoe.errors import TooLarge, whole_number
from tictactoe.game.board import Board
from tictactoe.game.number_tree import NumberTree
from tictactoe.game.state import State, require_state, unwrap

Search = TypeVar("Search", bound=Callable[..., Any])

# About half a minute of plain Python.
MOST_NODES = 20_000_000
MOST_COUNTED = 20_000
LONGEST_GAME = 400
PROBES = 24

# A search that tries b**growth of the b moves at each node, on average.
EVERY_MOVE = 1.0
PRUNED = 0.75


def estimate_nodes(state: State, growth: float = EVERY_MOVE, depth: float = inf) -> float:
    """Knuth's estimate of a tree's size: multiply the choices met along a few random games."""
    rng, total = random.Random(0), 0.0
    for _ in range(PROBES):
        here, width, plies = state, 1.0, 0
        total += 1
        while here.outcome is None and here.moves and plies < depth:
            width, plies = width * len(here.moves) ** growth, plies + 1
            total += width
            if plies > LONGEST_GAME or width > 1e30:
                return inf
            here = here.play(rng.choice(list(here.moves)))
    return total / PROBES


def tree_size(state: State, depth: float = inf) -> tuple[float, bool]:
    """The nodes in the whole tree from `state`, and whether that is a count or an estimate."""
    if not _plainly_small(state):
        estimate = estimate_nodes(state, depth=depth)
        if estimate > MOST_COUNTED:
            return estimate, False
    return _counted(state, depth), True


@lru_cache(maxsize=100_000)
def _counted(state: Any, depth: float) -> int:
    if state.outcome is not None or depth <= 0:
        return 1
    return 1 + sum(_counted(state.play(move), depth - 1) for move in state.moves)


def _plainly_small(state: State) -> bool:
    return isinstance(state, NumberTree) or (isinstance(state, Board) and state.empties <= 9)


def require_searchable(
    name: str,
    state: State,
    growth: float = EVERY_MOVE,
    depth: float = inf,
    most: float = MOST_NODES,
) -> None:
    state = unwrap(state)
    require_state(state)
    if _plainly_small(state) or (isinstance(state, Board) and state.empties**depth < most / 100):
        return
    if estimate_nodes(state, growth, depth) > most:
        remedy = "a depth, as in 'alphabeta:4'" if depth == inf else f"a depth below {depth}"
        raise TooLarge(
            f"this game is too large for {name} to finish:"
            f" use {remedy}, a later position or a smaller board"
        )


def refusing_large_games(search: Search, growth: float = EVERY_MOVE) -> Search:
    """`search`, checked once on entry. Its recursion and its listing stay free of the check."""

    takes_depth = "depth" in inspect.signature(search).parameters

    @wraps(search)
    def checked(state: State, *arguments: Any, **options: Any) -> Any:
        depth = inf
        if takes_depth:
            given = arguments[0] if arguments else options.get("depth")
            depth = whole_number("depth", given, 0, LONGEST_GAME)
        require_searchable(search.__name__, state, growth, depth)
        return search(state, *arguments, **options)

    return cast(Search, checked)
