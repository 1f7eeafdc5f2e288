"""Running any search, unchanged, and reading its calls as a tree."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import copysign, inf
from typing import Any

from tictactoe.checks import Function, is_ours, require_function, whole_number
from tictactoe.game.board import Board
from tictactoe.game.checking import played, require_hashable
from tictactoe.game.state import Move, State, legal_moves, require_state, unwrap
from tictactoe.text import name_of, quote
from tictactoe.tracing.conventions import Convention
from tictactoe.tracing.copying import Copier
from tictactoe.tracing.nodes import (
    UNKNOWN,
    Kind,
    Range,
    Trace,
    TraceNode,
    backed_up,
    both,
    claimed,
    proved,
)
from tictactoe.tracing.probes import probes_for, side_of
from tictactoe.tracing.recording import Call, Made, Recorder, too_many
from tictactoe.tracing.return_values import WHAT_WE_NEED, Reading, Scoring, chance_aside, reading_of

MAX_NODES = 50_000
MOST_TRACED = 2_000_000
LONGEST_RESULT = 24

NO_READING = (
    f"We cannot tell whose values these are, so they are as returned. We need {WHAT_WE_NEED}."
)
NO_ANSWER = f"We cannot read what it returns at the top. We need a legal move, or {WHAT_WE_NEED}."
NO_CALLS = (
    "We could not follow its calls, so these are only the moves that it played. For values, we need"
    " a function that is called with each position that play(move) makes."
)
NO_MOVES = (
    "We saw it play no move. For a tree, we need it to make each position with play(move)."
    " If it keeps a table, empty that first."
)


class _Lost(Exception):
    """The calls that we saw do not account for the moves that were played."""


def trace(search: Function, state: State, *, max_nodes: int = MAX_NODES) -> Trace:
    """Run `search(state)`, unchanged, and return the tree it explored.

    Any recursive function will do: negamax or max/min form, with helpers or a cache.
    """
    require_state(state)
    require_function("a search", search, "such as alphabeta")
    require_hashable(state)
    recorder = Recorder(state, whole_number("max_nodes", max_nodes, 1, MOST_TRACED))
    start = unwrap(state)
    reading = reading_of(search, start)
    told = reading.told(search, side_of(start))
    probed, has_cache = _probed(told, start)
    if hasattr(search, "cache_info") and search.cache_info().currsize:
        # The tree is that of an empty cache, and theirs is left as one call leaves it.
        with chance_aside(seed=None):
            recorder.run(Copier(type(start)).copied(told))
        told(state)
    else:
        recorder.run(told)
    reader = _Reader(recorder, reading, probed, has_cache)
    bare = search.func if isinstance(search, partial) else search
    return replace(reader.trace(name_of(search)), is_ours=is_ours(bare))


def trace_of_ours(name: str, negamax: Callable[..., float], state: State) -> Trace:
    """For an agent's search, which need not be asked: its values are the mover's."""
    recorder = Recorder(state, MAX_NODES)
    recorder.run(negamax)
    return replace(_Reader(recorder, Reading(Scoring()), [], False).trace(name), is_ours=True)


def _probed(search: Function, start: State) -> tuple[list[Call], bool]:
    """Its runs on small positions with the same player to move, and whether it has a cache in C."""
    runs, has_cache = [], False
    with chance_aside():
        for probe in probes_for(start):
            if probe.side == side_of(start) and probe.state.outcome is None:
                copier = Copier(type(start))
                copy = copier.copied(search)
                with suppress(Exception):  # If that matters, the real run will raise it.
                    runs.append(Recorder(probe.state, MAX_NODES).run(copy))
                has_cache |= copier.met_a_cache
    return runs, has_cache


class _Reader:
    """Turns raw calls into nodes, whichever conventions the function follows."""

    def __init__(
        self, recorder: Recorder, reading: Reading, probed: list[Call], has_cache: bool
    ) -> None:
        self.root, self.max_nodes, self.reading = recorder.root, recorder.max_nodes, reading
        self.move = reading.move_in(self.root.result, self.root.state)
        self.convention = Convention([self.root, *probed], reading)
        # A cache in C answers with no call that we can see.
        self.has_cache = has_cache or recorder.made_a_cache
        # If each state is searched as soon as it is made, one that is made and never searched
        # was answered some other way.
        calls = (event for event in self.root.walk() if isinstance(event, Call))
        self.is_lazy = all(map(self.searches_each_at_once, calls))
        # For each position and depth searched so far: all that is proved.
        self.known: dict[Any, Range] = {}

    def trace(self, name: str) -> Trace:
        call, convention, move = self.root, self.convention, self.move
        depths = [convention.depth(inner) + 1 for inner in convention.searches(call)]
        depth = max(depths) if depths and max(depths) < inf else convention.depth(call)
        try:
            root = self.read(call, None, 0, depth)
            if root.kind == "horizon" and depth > 0:
                raise _Lost
        except _Lost:
            root = self.moves_played()
            doubt = NO_CALLS if root.children else NO_MOVES
            return Trace(name, root, move=move, is_followed=False, is_read=False, doubt=doubt)
        if not convention.values:
            root.value = None
            return Trace(name, root, depth, move, is_read=False, doubt=NO_READING)
        is_answered = move is not None or self.answer() is not None
        return Trace(name, root, depth, move, doubt="" if is_answered else NO_ANSWER)

    def answer(self) -> float | None:
        """The value that the top function returned, for the player to move."""
        values = self.reading.values
        return values.for_mover(self.root.result, side_of(self.root.state)) if values else None

    def read(self, call: Call, move: Move, ply: int, depth: float) -> TraceNode:
        state, values = call.state, self.convention.values
        node = TraceNode(state, move, ply, "searched", window=self.convention.window(call, ply))
        if not ply:
            values, node.value = self.reading.values, self.answer()
        elif values:
            node.value = values.for_mover(call.result, ply)
        node.returned = values.number_in(call.result) if values else None
        if node.value is None or not ply:
            node.result_text = quote(call.result, LONGEST_RESULT)

        known, key = UNKNOWN, _key(state, depth)
        if not (moves := legal_moves(state)):
            node.kind = "finished"
            if ply and node.value and state.outcome and call.code not in self.convention.searchers:
                node.value = copysign(node.value, state.outcome)
        elif children := list(self.children(call, node, depth)):
            node.children = children + _untried(node, children)
            # A move that is searched again counts as it came out last.
            latest = {repr(child.move): child for child in node.children}
            known = backed_up(latest[repr(move)].range for move in moves)
        else:
            node.kind = "remembered" if key in self.known else "horizon"

        earlier = self.known.get(key, UNKNOWN)
        if not _label(node, known, depth):
            _label(node, both(known, earlier), depth)
        if not (ply or node.is_proved) and (self.convention.is_wrapped or self.move is not None):
            _back_up(node, known)
        if node.kind in ("searched", "finished"):
            self.known[key] = both(earlier, node.range)
        return node

    def children(self, call: Call, node: TraceNode, depth: float) -> Iterator[TraceNode]:
        searches = self.convention.searches(call)
        if depth <= 0 and not searches:
            return  # A heuristic may play moves of its own.
        made = {
            id(e.state): e for e in call.events if isinstance(e, Made) and e.before is call.state
        }
        searched = {id(inner.state) for inner in searches}
        # Nothing that was played from may be drawn as if the search had stopped there.
        sources = [e.before for e in call.events if isinstance(e, Made)]
        sources += [inner.state for inner in call.calls if inner.code in self.convention.recursive]
        for source in sources:
            is_drawn = source is call.state or id(source) in searched
            if not is_drawn and _key(source, 0) != _key(call.state, 0):
                raise _Lost
        taken: list[Move] = []
        for event in call.events:
            if isinstance(event, Made):
                if made.get(id(event.state)) is event and id(event.state) not in searched:
                    yield from self.unseen(event, node, depth - 1, is_alone=not searches)
            elif event in searches:
                known = made.get(id(event.state))
                taken.append(move := known.move if known else _move_to(event.state, node, taken))
                left = self.convention.depth(event)
                yield self.read(event, move, node.ply + 1, left if left < inf else depth - 1)

    def unseen(
        self, made: Made, parent: TraceNode, depth: float, is_alone: bool
    ) -> Iterator[TraceNode]:
        """A child that was made, with no call on it: a win seen at once, or one from a cache."""
        state, outcome = made.state, made.state.outcome
        node = TraceNode(state, made.move, parent.ply + 1, "played", is_proved=False)
        low, high = self.known.get(_key(state, depth), UNKNOWN)
        # Otherwise it may have been made ahead of time, and then cut off.
        was_used = self.is_lazy or (self.has_cache and not parent.window)
        if not self.convention.values or not (was_used or (is_alone and outcome is not None)):
            yield from [node] if was_used or self.has_cache else []
        elif outcome is not None:
            # The function may score a win as 10, say.
            is_scaled = isinstance(state, Board) and outcome and (parent.value or 0) > 0
            value = low if low == high else -(parent.value or 0) if is_scaled else outcome
            yield replace(node, kind="finished", value=value, is_proved=True)
        elif (low, high) != UNKNOWN:
            # Of two bounds, the one that bears on its parent's result.
            is_lower = low > -inf and (high == inf or low >= -(parent.value or 0))
            node.bound = "exact" if low == high else "lower" if is_lower else "upper"
            yield replace(node, kind="remembered", value=low if is_lower else high, is_proved=True)
        else:
            yield node

    def searches_each_at_once(self, call: Call) -> bool:
        searches = self.convention.searches(call)
        events = [event for event in call.events if isinstance(event, Made) or event in searches]
        moves = [repr(event.move) for event in events if isinstance(event, Made)]
        pairs = zip(events, events[1:], strict=False)
        return len(set(moves)) == len(moves) and all(
            after.state is before.state for before, after in pairs if isinstance(after, Call)
        )

    def moves_played(self) -> TraceNode:
        """The tree of the calls of `play` alone, with no values."""

        def bare(state: State, move: Move, ply: int) -> TraceNode:
            kind: Kind = "played" if state.outcome is None else "finished"
            return TraceNode(state, move, ply, kind, is_proved=False)

        root = bare(self.root.state, None, 0)
        root.result_text = quote(self.root.result, LONGEST_RESULT)
        nodes, latest = [root], {root.state: root}
        for made in self.root.walk():
            if isinstance(made, Made) and (parent := latest.get(made.before)):
                if not (same := [child for child in parent.children if child.move == made.move]):
                    nodes += (same := [bare(made.state, made.move, parent.ply + 1)])
                    parent.kind, parent.children = "searched", parent.children + same
                latest[made.state] = same[0]
        if len(nodes) > self.max_nodes:
            raise too_many(self.max_nodes)
        for node in nodes:
            node.children += _untried(node, node.children) if node.children else []
        return root


def _untried(node: TraceNode, children: list[TraceNode]) -> list[TraceNode]:
    tried = [child.move for child in children]
    untried = [move for move in legal_moves(node.state) if move not in tried]
    return [TraceNode(played(node.state, move), move, node.ply + 1, "pruned") for move in untried]


def _label(node: TraceNode, known: Range, depth: float) -> bool:
    """Says whether its value is exact or a bound. Returns whether that is proved."""
    if (value := node.value) is None:
        node.is_proved = False
    elif node.kind == "finished":
        node.is_proved = value * node.state.outcome > 0 or value == node.state.outcome
    elif node.kind == "horizon":
        node.bound = "exact" if depth <= 0 else claimed(value, node.window)
    else:
        bound = proved(value, node.window, known)
        node.bound, node.is_proved = bound or claimed(value, node.window), bool(bound)
    return node.is_proved


def _back_up(root: TraceNode, known: Range) -> None:
    """A top function may return a move alone, or its helper's value on another scale."""
    low, high = known
    if root.value is None:
        is_borne_out = low > -inf or low == high
    else:
        is_borne_out = low == high and low * root.value > 0
    if is_borne_out:
        root.value, root.bound, root.is_proved = low, "exact" if low == high else "lower", True


def _key(state: State, depth: float) -> tuple[Any, float]:
    return state.canonical()[0] if isinstance(state, Board) else state, depth


def _move_to(after: State, parent: TraceNode, taken: list[Move]) -> Move:
    """For a search that makes its positions some other way, or turns each before it goes on."""
    afters = [(move, played(parent.state, move)) for move in legal_moves(parent.state)]
    same = [move for move, made in afters if made == after]
    same += [move for move, made in afters if _key(made, 0) == _key(after, 0)]
    if not same:
        raise _Lost
    return min(same, key=taken.__contains__)
