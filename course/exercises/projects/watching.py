"""Seeing which moves an answer plays, on the very states that it was given."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from threading import get_ident
from unittest.mock import patch

from course.exercises.mistakes import Function
from course.exercises.projects.games import Locks, Pile, Race
from tictactoe.errors import Stopped
from tictactoe.game import Board, Nim, NumberTree
from tictactoe.game.state import AnyState, Move


class Overspent(Stopped):
    """The answer has called `play` too often."""


class Watch:
    """Counts calls of `play`. Wrapping the states would miss those that `canonical` returns."""

    def __init__(self) -> None:
        self.plays = 0
        # How often each (state, move) was played, if that is being kept.
        self.steps: Counter[tuple[AnyState, Move]] | None = None
        self._thread: int | None = None
        self._most = inf

    @contextmanager
    def installed(self) -> Iterator[None]:
        with ExitStack() as patches:
            for game in (Board, Nim, NumberTree, Locks, Pile, Race):
                patches.enter_context(patch.object(game, "play", self._counting(game.play)))
            yield

    @contextmanager
    def counting(self, most: float = inf, keep_steps: bool = False) -> Iterator[None]:
        """In this thread only, for a board elsewhere on the page may be thinking too."""
        self.plays, self._most, self.steps = 0, most, Counter() if keep_steps else None
        self._thread = get_ident()
        try:
            yield
        finally:
            self._thread = None

    def _counting(self, play: Function) -> Function:
        def counted(state: AnyState, move: Move) -> AnyState:
            after = play(state, move)
            if get_ident() == self._thread:
                self.plays += 1
                if self.steps is not None:
                    self.steps[state, move] += 1
                if self.plays > self._most:
                    raise Overspent
            return after

        return counted
