"""A state that notes which parts of its tree a search looks at."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from typing import Any

from tictactoe.game.state import Move, Wrapper

# The moves that lead to a node.
Route = tuple[Move, ...]

_serials = count()


@dataclass
class Visits:
    # Nodes whose outcome or moves were read, and those whose moves were: each with its turn.
    seen_at: dict[Route, int] = field(default_factory=dict)
    opened: dict[Route, int] = field(default_factory=dict)

    @property
    def seen(self) -> set[Route]:
        return set(self.seen_at)

    def rank(self, route: Route) -> tuple[float, float]:
        never = float("inf")
        return self.opened.get(route, never), self.seen_at.get(route, never)


class _Spy(Wrapper):
    """Equal only to itself and printed like no other, so that no cache can answer for it."""

    def __init__(self, inner: Any, route: Route, visits: Visits, like: Visits | None) -> None:
        self.inner, self._route, self._visits, self._like = inner, route, visits, like
        self._serial = next(_serials)

    @property
    def outcome(self) -> Any:
        self._visits.seen_at.setdefault(self._route, len(self._visits.seen_at))
        return self.inner.outcome

    @property
    def moves(self) -> tuple[Move, ...]:
        self._visits.seen_at.setdefault(self._route, len(self._visits.seen_at))
        moves, like = tuple(self.inner.moves), self._like
        if moves:
            self._visits.opened.setdefault(self._route, len(self._visits.opened))
        return tuple(sorted(moves, key=lambda m: like.rank((*self._route, m)))) if like else moves

    @property
    def to_move(self) -> str:
        return str({"Max": "X", "Min": "O"}.get(self.inner.to_move, self.inner.to_move))

    def play(self, move: Move) -> _Spy:
        return _Spy(self.inner.play(move), (*self._route, move), self._visits, self._like)

    def __eq__(self, other: object) -> bool:
        return self is other

    def __hash__(self) -> int:
        return self._serial

    def __str__(self) -> str:
        return f"{self.inner} #{self._serial}"

    __repr__ = __str__


def spy_on(state: Any, like: Visits | None = None) -> tuple[Any, Visits]:
    """A stand-in for `state`, and its record. With `like`, moves come in the order of that run."""
    visits = Visits()
    return _Spy(state, (), visits, like), visits
