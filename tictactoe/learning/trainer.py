"""What every trainer offers: a run that can be watched, stopped, saved and resumed."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random
from typing import Self

from tictactoe.game.board import Board, require_board
from tictactoe.game.rules import Rules, rules_or_default
from tictactoe.learning.learnt_agent import LearntAgent
from tictactoe.learning.settings import Settings
from tictactoe.notices import notify
from tictactoe.validation import whole_number
from tictactoe.waiting import progress_line

PathLike = str | os.PathLike[str]


@dataclass(frozen=True)
class Progress:
    games: int
    updates: int
    epsilon: float | None
    # The mean squared distance from the targets, since the last record.
    loss: float | None


class Trainer:
    """`run()` trains a little at a time, so a plot, a Stop button or a test can drive it."""

    def __init__(self, settings: Settings, rules: Rules | None, seed: int | None) -> None:
        self.settings, self.rules = settings, rules_or_default(rules)
        self.seed = (
            Random().getrandbits(32) if seed is None else whole_number("seed", seed, 0, 2**63)
        )
        self.games = self.updates = 0
        presets = [settings.preset(name) for name in settings.PRESETS]
        for name, reason in settings.idle().items():
            if all(getattr(settings, name) != getattr(preset, name) for preset in presets):
                notify(f"`{name}` has no effect {reason}")
        # The agent as it was after about 0, 10, 20, 50, 100… games.
        self.stages: dict[int, LearntAgent] = {}

    def _all_forms(self, held_out: Iterable[Board]) -> list[Board]:
        """Each board as training may meet it: with X first, and turned every way."""
        boards = [require_board(board).as_if_x_started() for board in held_out]
        if strangers := [board for board in boards if board.rules != self.rules]:
            notify(f"`held_out` has no effect for boards of other rules, such as {strangers[0]!r}")
        turns = self.rules.symmetries
        return [b.transformed(turn) for b in boards if b.rules == self.rules for turn in turns]

    def agent(self, seed: int | None = None) -> LearntAgent:
        """A copy of the agent as it is now."""
        raise NotImplementedError

    def save(self, path: PathLike) -> None:
        raise NotImplementedError

    @classmethod
    def load(cls, path: PathLike, **changes: object) -> Trainer:
        raise NotImplementedError

    def _advance(self, most_games: int) -> Progress:
        raise NotImplementedError

    def run(self) -> Iterator[Progress]:
        """Train until `settings.games` have been played. Leave off at any time, and call again."""
        if not self.stages:
            self.stages[self.games] = self.agent(0)
        while self.games < self.settings.games:
            milestones = (times * 10**power for power in range(1, 11) for times in (1, 2, 5))
            due = next(games for games in milestones if games > self.games)
            progress = self._advance(min(due, self.settings.games) - self.games)
            if self.games >= min(due, self.settings.games):
                self.stages[self.games] = self.agent(0)
            yield progress

    def train(self) -> Self:
        """Run to the end."""
        report = progress_line("Games")
        for progress in self.run():
            report(progress.games, self.settings.games)
        return self

    def __repr__(self) -> str:
        return f"<{type(self).__name__} after {self.games:,} of {self.settings.games:,} games>"
