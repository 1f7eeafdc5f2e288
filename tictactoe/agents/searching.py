"""Players that search with minimax or alpha-beta, ours or someone's own."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from math import inf, nextafter
from typing import Any

from tictactoe.agents.base import Scores, TieKnowingAgent
from tictactoe.errors import quote
from tictactoe.game.board import Board
from tictactoe.game.checking import (
    require_hashable,
    require_hashable_moves,
    searching,
    vetted_heuristic,
)
from tictactoe.game.size import EVERY_MOVE, MOST_NODES, require_searchable
from tictactoe.game.state import Move, State, require_unfinished, unwrap
from tictactoe.notices import notify
from tictactoe.plug_ins import is_ours
from tictactoe.search.engine import MOST_NODES_WITH_TABLE, WITH_TABLE, TableSearch, final_score
from tictactoe.search.heuristics import Heuristic, by_potential, no_idea, squash, weighted_lines
from tictactoe.tracing.nodes import Trace
from tictactoe.tracing.reading import trace_of_ours
from tictactoe.tracing.sides import WHAT_WE_NEED, Reading, move_values, own_move, reading_of
from tictactoe.words import name_of, rounded, signed

_open_lines = weighted_lines()


def default_heuristic(state: State) -> float:
    return _open_lines(state) if isinstance(state, Board) else no_idea(state)


class SearchAgent(TieKnowingAgent):
    """Plays the move that `search` says leaves the opponent worst off.

    Its values may be the mover's, as in negamax, or one fixed player's, such as X's. If it
    returns a move instead, it plays that.
    """

    def __init__(self, search: Callable[[Any], Any], seed: int | None = None) -> None:
        if not callable(search):
            raise ValueError(f"a search is a function such as negamax, not {quote(search)}")
        super().__init__(name_of(search), seed)
        self._search, self._has_doubted = search, False

    def knows_its_ties(self, state: State) -> bool:
        return not reading_of(self._search, unwrap(state)).only_chooses

    def scores(self, state: State) -> Scores:
        require_unfinished(state)
        reading = reading_of(self._search, unwrap(state))
        values = move_values(self._search, state, reading)
        if reading.only_chooses:
            labels = {move: "its move" if chosen else "" for move, chosen in values.items()}
            return Scores(f"the move that {self.name} returns", values, labels)
        labels = {move: signed(value) for move, value in values.items()}
        unit = f"its value by {self.name}, turned to the mover's side"
        if not reading.values:
            unit = f"minus what {self.name} returns after it"
            self._doubt()
        elif reading.move_place is not None and not self._has_doubted:
            self._doubt_its_move(unwrap(state), reading, values)
        return Scores(unit, values, labels)

    def _doubt_its_move(self, state: State, reading: Reading, values: dict[Move, float]) -> None:
        own, best = own_move(self._search, state, reading), max(values, key=values.__getitem__)
        if own is not None and values[own] < values[best]:
            self._has_doubted = True
            notify(
                f"{self.name} returns the move {own} for {state}, but its values one move on favour"
                f" {best}. This agent plays by those values, and not by the moves that it returns"
            )

    def _doubt(self) -> None:
        if not (self._has_doubted or is_ours(self._search)):
            notify(
                f"we cannot tell whose values {self.name} returns, so we take them as the mover's."
                f" We need {WHAT_WE_NEED}"
            )
        self._has_doubted = True


class LookaheadAgent(TieKnowingAgent):
    """Searches to the end of the game, or to a depth at which it asks a heuristic."""

    # How fast its tree widens, and the largest that it takes on.
    _growth, _most_nodes = EVERY_MOVE, MOST_NODES

    def __init__(
        self,
        name: str,
        seed: int | None = None,
        depth: float = inf,
        heuristic: Heuristic = default_heuristic,
    ) -> None:
        super().__init__(name, seed)
        self._depth, self._heuristic = depth, vetted_heuristic(heuristic)
        # Someone's own may be changed between moves, so nothing that it said is kept.
        self._keeps_values = is_ours(heuristic)

    def require_suited(self, state: State) -> None:
        require_searchable(self.name, state, self._growth, self._depth, self._most_nodes)
        require_hashable_moves(state)


class MinimaxAgent(LookaheadAgent):
    """Tries every line, to the end or to a depth. Takes quick wins and slow losses."""

    _nodes = 0

    def __call__(self, state: State) -> Move:
        self._nodes = 1
        return super().__call__(state)

    def why(self, state: State, move: Move) -> str:
        return f"visited {self._nodes:,} nodes, pruned none"

    def search_tree(self, state: State) -> Trace:
        """Its search of `state`, run afresh and recorded."""
        return trace_of_ours(self.name, partial(self._value, depth=self._depth), state)

    def _value(self, state: State, depth: float) -> float:
        self._nodes += 1
        if state.outcome is not None:
            return final_score(state)
        if depth == 0:
            return squash(self._heuristic(state))
        return max(-self._value(state.play(move), depth - 1) for move in state.moves)

    def scores(self, state: State) -> Scores:
        require_unfinished(state)
        self.require_suited(state)
        return self.scores_at(state, self._depth)

    def scores_at(self, state: State, depth: float) -> Scores:
        with searching(state) as start:
            values = {move: -self._value(start.play(move), depth - 1) for move in start.moves}
        return lookahead_scores(state, values, depth)


class AlphaBetaAgent(MinimaxAgent):
    """The same choices as MinimaxAgent, found with pruning, move ordering and a table."""

    _growth, _most_nodes = WITH_TABLE, MOST_NODES_WITH_TABLE

    @cached_property
    def table(self) -> TableSearch:
        return TableSearch(self._heuristic)

    def _value(self, state: State, depth: float) -> float:
        return self.table.value(self._standard_form(state), depth)

    def why(self, state: State, move: Move) -> str:
        return f"visited {self.table.nodes:,} nodes, pruned {self.table.pruned:,} branches"

    def search_tree(self, state: State) -> Trace:
        cold = TableSearch(self._heuristic)
        found = trace_of_ours(self.name, partial(cold.value, depth=self._depth), state)
        for node in found.root.walk():
            node.is_proved = True  # It skips moves for reasons that a trace cannot see.
        return found

    def require_suited(self, state: State) -> None:
        super().require_suited(state)
        require_hashable(state)

    def begin(self) -> None:
        """Get ready for a new search."""
        self.table.nodes, self.table.pruned = 1, 0
        if not self._keeps_values:
            self.table.bounds.clear()

    def scores(self, state: State) -> Scores:
        if not self._keeps_values:
            self.begin()
        return super().scores(state)

    def _standard_form(self, state: State) -> State:
        """Lets mirrored moves share one search. Someone's own heuristic may tell them apart."""
        if isinstance(state, Board) and self._heuristic is default_heuristic:
            return state.canonical()[0]
        return state

    def _choices(self, state: State) -> list[Move]:
        self.require_suited(state)
        self.begin()
        return self.best_at(state, self._depth)

    def best_at(self, state: State, depth: float) -> list[Move]:
        best, values = -inf, {}
        with searching(state) as start:
            for move in by_potential(start) if isinstance(start, Board) else start.moves:
                # The window opens just below the best so far, so a tie is exact and never a bound.
                floor = nextafter(best, -inf)
                after = self._standard_form(start.play(move))
                values[move] = -self.table.value(after, depth - 1, -inf, -floor)
                best = max(best, values[move])
            return [move for move in start.moves if values[move] == best]


def lookahead_scores(state: State, values: dict[Move, float], depth: float) -> Scores:
    """Scores for values that count empty squares, or that are squashed guesses."""
    if not isinstance(state, Board):
        # Rounding must not make a guess look like a win.
        shown = {m: max(-0.999, min(v, 0.999)) if abs(v) < 1 else v for m, v in values.items()}
        labels = {move: signed(value) for move, value in shown.items()}
        return Scores("its value for the player who makes it", values, labels)
    exact = depth >= state.empties

    def label(value: float) -> str:
        if squash(1e7) <= abs(value) < 1:
            # Squashing has lost the last digits of so large a guess.
            return "≥ +10M" if value > 0 else "≤ −10M"
        if abs(value) < 1:
            return "draw" if exact else signed(rounded(value / (1 - abs(value)), 1))
        plies = state.empties + 1 - round(abs(value))
        return f"{'win' if value > 0 else 'lose'} in {(plies + 1) // 2}"

    unit = (
        "the result with best play, and in how many turns"
        if exact
        else f"its guess, {depth} {'ply' if depth == 1 else 'plies'} ahead"
    )
    return Scores(unit, values, {move: label(value) for move, value in values.items()})
