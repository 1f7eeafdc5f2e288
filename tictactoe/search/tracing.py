"""The tree that a real run of a search explored."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Any, Literal

from tictactoe.errors import is_number, quote, whole_number
from tictactoe.game.state import Move, State, require_state, unwrap
from tictactoe.pictured import Pictured
from tictactoe.search.recording import Call, record

MAX_NODES = 50_000
WINDOW_NAMES = [
    ("alpha", "beta"),
    ("α", "β"),
    ("a", "b"),
    ("lo", "hi"),
    ("low", "high"),
    ("lower", "upper"),
]

Kind = Literal["searched", "finished", "horizon", "remembered", "pruned"]
Bound = Literal["exact", "lower", "upper"]


@dataclass(slots=True, eq=False)
class Node:
    """One state in a trace. `value` and `window` belong to the player about to move there."""

    state: Any
    move: Move
    ply: int
    kind: Kind
    value: float | None = None
    bound: Bound = "exact"
    window: tuple[float, float] | None = None
    # In the order tried, and then the pruned ones.
    children: list[Node] = field(default_factory=list, repr=False)

    @property
    def tried(self) -> list[Node]:
        return [child for child in self.children if child.kind != "pruned"]

    def walk(self) -> Iterator[Node]:
        """This node and all below it, in the order of the search."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))

    @property
    def visited(self) -> int:
        return sum(node.kind != "pruned" for node in self.walk())


@dataclass(frozen=True, repr=False)
class Trace(Pictured):
    name: str
    root: Node
    # How many plies the search was told to look ahead.
    depth: float = inf

    @property
    def value(self) -> float | None:
        return self.root.value

    @property
    def visited(self) -> int:
        return self.root.visited

    @property
    def best_line(self) -> list[Node]:
        """From the root, the first child at each step whose value the parent took."""
        line = [self.root]
        while (value := line[-1].value) is not None:
            taken = [child for child in line[-1].tried if child.value == -value]
            if not taken:
                break
            line.append(taken[0])
        return line

    def __repr__(self) -> str:
        return f"<{self.name} on {self.root.state}: value {self.value}, {self.visited:,} nodes>"


def trace(search: Callable[..., Any], state: State, *, max_nodes: int = MAX_NODES) -> Trace:
    """Run `search(state)`, unchanged, and return the tree it explored.

    Any recursive function will do: negamax or max/min form, with helpers or a cache.
    """
    require_state(state)
    if not callable(search):
        raise ValueError(f"a search is a function such as alphabeta, not {quote(search)}")
    if hasattr(search, "cache_clear"):
        search.cache_clear()
    call = record(search, state, whole_number("max_nodes", max_nodes, 1, 2_000_000))
    depth = call.arguments.get("depth")
    depth = depth if is_number(depth) and depth > 0 else inf
    return Trace(name_of(search), _Reader(call, depth).read(call, None, 0), depth)


def name_of(function: Any) -> str:
    while isinstance(function, partial):
        function = function.func
    name = getattr(function, "name", None) or getattr(function, "__name__", "")
    return name if isinstance(name, str) and name not in ("", "<lambda>") else "your function"


class _Reader:
    """Turns raw calls into nodes, whichever conventions the function follows."""

    def __init__(self, root: Call, depth: float) -> None:
        calls = list(_all_calls(root, 0))
        self.depth = depth
        self.recursive = {call.code for call, _ in calls if _calls_in(call)}
        self.signs = _signs(calls)
        # If each state is searched as soon as it is made, one that is made and never searched
        # was answered some other way, by a cache in C for one.
        self.lazy = all(_searches_each_at_once(call) for call, _ in calls)
        self.known: dict[Any, Node] = {}

    def read(self, call: Call, move: Move, ply: int) -> Node:
        state, sign = unwrap(call.state), self.signs[ply % 2]
        node = Node(state, move, ply, "searched", window=_window(call, sign))
        if is_number(call.result):
            node.value = call.result * (sign if ply else 1)
        if state.outcome is not None:
            node.kind = "finished"
            return node

        moves = {state.play(move): move for move in state.moves}
        searches = _calls_in(call)
        # Beside the recursion, other calls on the children only rank them.
        searches = [inner for inner in searches if inner.code in self.recursive] or searches
        searched = {unwrap(inner.state) for inner in searches}
        for event in call.events:
            if isinstance(event, Call):
                if any(event is inner for inner in searches) and unwrap(event.state) in moves:
                    node.children.append(self.read(event, moves[unwrap(event.state)], ply + 1))
            elif self.lazy and (made := unwrap(event)) in moves and made not in searched:
                searched.add(made)
                node.children.append(self.answered_unseen(made, moves[made], ply + 1))

        if node.children:
            untried = [after for after in moves if after not in searched]
            node.children += [Node(after, moves[after], ply + 1, "pruned") for after in untried]
        else:
            node.kind = "remembered" if state in self.known and ply < self.depth else "horizon"
        node.bound = _bound(node)
        if node.kind == "searched":
            self.known[state] = node
        return node

    def answered_unseen(self, state: State, move: Move, ply: int) -> Node:
        if state.outcome is not None:
            return Node(state, move, ply, "finished", state.outcome)
        earlier = self.known.get(state) or Node(state, move, ply, "remembered")
        return Node(state, move, ply, "remembered", earlier.value, earlier.bound)


def _calls_in(call: Call) -> list[Call]:
    return [event for event in call.events if isinstance(event, Call)]


def _all_calls(call: Call, ply: int) -> Iterator[tuple[Call, int]]:
    yield call, ply
    for inner in _calls_in(call):
        yield from _all_calls(inner, ply + 1)


def _searches_each_at_once(call: Call) -> bool:
    pairs = zip(call.events, call.events[1:], strict=False)
    return all(after.state is before for before, after in pairs if isinstance(after, Call))


def _signs(calls: list[tuple[Call, int]]) -> tuple[int, int]:
    """What turns a result at an even and at an odd ply into the mover's value.

    Negamax reports for the mover, and max/min for one fixed player. The leaves tell which.
    """
    root = calls[0][0]
    takes_sides = any(isinstance(value, bool) for value in root.arguments.values()) or any(
        inner.code is not root.code for inner in _calls_in(root)
    )
    leaves = [
        (call.result * call.state.outcome, ply % 2)
        for call, ply in calls
        if ply and call.state.outcome and is_number(call.result)
    ]
    conventions = [(1, -1), (-1, 1), (1, 1)] if takes_sides else [(1, 1), (1, -1), (-1, 1)]
    return max(conventions, key=lambda signs: sum(got * signs[odd] > 0 for got, odd in leaves))


def _window(call: Call, sign: int) -> tuple[float, float] | None:
    for low, high in WINDOW_NAMES:
        alpha, beta = call.arguments.get(low), call.arguments.get(high)
        if is_number(alpha) and is_number(beta):
            return (alpha, beta) if sign > 0 else (-beta, -alpha)
    return None


def _bound(node: Node) -> Bound:
    """A value outside the window is a bound, unless the children pin it down all the same."""
    if node.value is None or node.window is None or node.kind == "horizon":
        return "exact"
    same = [child for child in node.children if child.value == -node.value]
    reached = any(child.bound != "lower" for child in same)
    unbeaten = all(
        child.value is not None and -child.value <= node.value and child.bound != "upper"
        for child in node.children
    )
    if reached and unbeaten:
        return "exact"
    alpha, beta = node.window
    return "lower" if node.value >= beta else "upper" if node.value <= alpha else "exact"
