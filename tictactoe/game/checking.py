"""Holding someone's own game to the rules of a state, at every move that we make in it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from tictactoe.checks import Function, is_ours, vetted
from tictactoe.errors import BrokenGame
from tictactoe.game.state import AnyState, Move, State, Wrapper, legal_moves, require_state, unwrap
from tictactoe.text import quote, text_of

# A game that lasts longer is taken to be endless.
MOST_PLIES = 10_000
# A guess much larger than this would be squashed to exactly 1, and be taken for a win.
LARGEST_GUESS = 1e15


def never_ends(state: State) -> BrokenGame:
    return BrokenGame(
        f"this game never ends: {type(unwrap(state)).__name__}.outcome is still None after"
        f" {MOST_PLIES:,} moves. Does play change the state, and can a position come round again?"
    )


class Checked(Wrapper):
    """The same state, which raises BrokenGame as soon as a fault shows."""

    __slots__ = ("moves", "outcome", "_plies")

    def __init__(self, inner: State, plies: int = 0) -> None:
        self.inner, self._plies = inner, plies
        self.moves, self.outcome = legal_moves(inner), inner.outcome

    def play(self, move: Move) -> Checked:
        inner = self.inner
        # A game that changes in place does so from its first move, so only that is watched.
        before = text_of(inner) if self._plies == 0 else None
        after = inner.play(move)
        if not hasattr(after, "play"):
            raise self._bad_play(move, f"returned {quote(after)}")
        if before is not None and (
            (after is inner and text_of(inner) != before)
            or set(map(repr, legal_moves(inner))) != set(map(repr, self.moves))
        ):
            raise self._bad_play(move, "changed the state that it was called on")
        if self._plies >= MOST_PLIES:
            raise never_ends(inner)
        return Checked(after, self._plies + 1)

    def _bad_play(self, move: Move, what_it_did: str) -> BrokenGame:
        name = type(unwrap(self)).__name__
        return BrokenGame(f"{name}.play({quote(move)}) {what_it_did}: it must return a new {name}")

    def __eq__(self, other: object) -> bool:
        return bool(self.inner == unchecked(other))

    def __hash__(self) -> int:
        return hash(self.inner)


def checked(state: State) -> AnyState:
    """Our own games need no check, and keep their speed."""
    if isinstance(state, Checked) or (is_ours(unwrap(state)) and hasattr(state, "play")):
        return state
    require_state(state)
    return Checked(state)


def unchecked(state: object) -> AnyState:
    return state.inner if type(state) is Checked else state


def played(state: State, move: Move) -> AnyState:
    """The state after a move, with the game's part in it checked."""
    return unchecked(checked(state).play(move))


def require_hashable(state: State) -> None:
    try:
        hash(state)
    except TypeError as error:
        raise BrokenGame(
            f"a {type(unwrap(state)).__name__} cannot be a key in a dict ({error}):"
            " use @dataclass(frozen=True), and tuples in place of lists"
        ) from None


def require_hashable_moves(state: State) -> None:
    moves = () if is_ours(inner := unwrap(state)) else legal_moves(inner)
    try:
        hash(moves)
    except TypeError as error:
        raise BrokenGame(
            f"the moves of a {type(inner).__name__} cannot be keys in a dict ({error}):"
            " write each as a tuple or a number"
        ) from None


@contextmanager
def searching(state: State) -> Iterator[AnyState]:
    """A checked state for a recursive search, which a game that goes in circles would overflow."""
    try:
        yield checked(state)
    except RecursionError:
        raise BrokenGame(
            f"some line of this game never ends, for the search of {quote(str(state))} went"
            " hundreds of moves deep. If a position can come round again, search to a depth"
        ) from None


@dataclass(frozen=True)
class _OnOwnStates:
    heuristic: Function

    def __call__(self, state: State) -> Any:
        return max(-LARGEST_GUESS, min(self.heuristic(unchecked(state)), LARGEST_GUESS))


def vetted_heuristic(heuristic: Function) -> Function:
    """Someone's own is shown their own states, and must answer with a number."""
    return heuristic if is_ours(heuristic) else _OnOwnStates(vetted(heuristic, "heuristic"))


def require_comparable(state: State) -> None:
    """For anything that must know a position when it meets it again."""
    require_hashable(state)
    require_hashable_moves(state)
    for move in legal_moves(state)[:1]:
        if played(state, move) != played(state, move):
            raise BrokenGame(
                f"the same position, reached twice, gives two {type(unwrap(state)).__name__}s that"
                " are not equal: write @dataclass(frozen=True) above the class"
            )
