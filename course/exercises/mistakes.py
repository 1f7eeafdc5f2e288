"""What a checker finds wrong, and the named bugs behind it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tictactoe.judging.games import Game
from widgets.drawing.picture import Picture

Function = Callable[..., Any]


@dataclass(frozen=True)
class Bug:
    """A mistake with a name. An answer that behaves like one of its `versions` may have it.

    Behaviour is only a sign, so the advice of a lesson's bug states a truth of the algorithm. It
    says nothing of the learner's code, and orders nothing that they may have done.
    """

    name: str
    advice: str
    versions: tuple[Function, ...] = ()

    def like(self, *versions: Function) -> Bug:
        """The same bug as it looks in another exercise."""
        return Bug(self.name, self.advice, versions)


class Mistake(Exception):
    """What a checker found wrong."""

    def __init__(
        self,
        message: str,
        bug: Bug | None = None,
        picture: Picture | None = None,
        game: Game | None = None,
    ) -> None:
        super().__init__(message)
        self.message, self.bug, self.picture, self.game = message, bug, picture, game


class Waste(Mistake):
    """The results are right, but they took too much work."""
