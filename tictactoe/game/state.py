"""What a search needs from a game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol, Self

from tictactoe.errors import quote

Move = Any


class State(Protocol):
    """A position of a two-player game with alternating turns. Immutable and hashable."""

    def __hash__(self) -> int: ...

    @property
    def moves(self) -> Sequence[Move]:
        """The legal moves; none once the game is over."""

    @property
    def outcome(self) -> float | None:
        """None while the game runs, then its result for the player who would move next."""

    def play(self, move: Move) -> Self:
        """The state after a move."""


class Wrapper:
    """A state that stands in for another, to change or watch how a search sees it."""

    __slots__ = ("inner",)
    inner: Any

    def __getattr__(self, name: str) -> Any:
        return getattr(self.inner, name)

    def __getitem__(self, key: Any) -> Any:
        return self.inner[key]

    def __iter__(self) -> Any:
        return iter(self.inner)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.inner == other.inner

    def __hash__(self) -> int:
        return hash(self.inner)

    def __repr__(self) -> str:
        return repr(self.inner)

    def __str__(self) -> str:
        return str(self.inner)


def unwrap(state: Any) -> Any:
    while isinstance(state, Wrapper):
        state = state.inner
    return state


def require_state(state: object) -> None:
    if not (hasattr(state, "moves") and hasattr(state, "play") and hasattr(state, "outcome")):
        advice = "; use Board.parse(text)" if isinstance(state, str) else ""
        raise ValueError(
            f"{quote(state)} is not a state: it needs moves, play(move) and outcome{advice}"
        )


def require_unfinished(state: State) -> None:
    require_state(state)
    if state.outcome is not None:
        raise ValueError(f"the game is over in {quote(str(state))}: there is no move to choose")
