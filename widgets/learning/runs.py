"""A training run in the background, measured as it goes. At most one is ever under way."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from tictactoe.errors import Stopped
from tictactoe.judging.judge import Evaluation, judge_of
from tictactoe.learning.trainer import Trainer
from tictactoe.runtime.guard import TURN_SECONDS, after, in_background, run_guarded
from tictactoe.runtime.progress_bar import QUIET_SECONDS

# A run is measured this many times, and more often if it is slow.
READINGS = 25
# Time enough for a round. Stop waits so long before it breaks in, and the pace is then known.
GRACE_SECONDS = 3
STUCK_TURNS = 150


@dataclass(frozen=True)
class Sample:
    games: int
    loss: float | None
    epsilon: float | None
    reading: Evaluation


class TrainingRun:
    _active: TrainingRun | None = None

    def __init__(self, trainer: Trainer, on_change: Callable[[], None]) -> None:
        self.trainer, self._on_change = trainer, on_change
        self.agent, self.samples = trainer.agent(), list[Sample]()
        self.failure: BaseException | None = None
        self.is_running = False
        # At the pace so far. None until that is known.
        self.seconds_left: float | None = None
        self._out_of_grace: Callable[[], bool] | None = None

    @property
    def is_finished(self) -> bool:
        return self.trainer.games >= self.trainer.settings.games

    @classmethod
    def stop_any(cls) -> None:
        if cls._active:
            cls._active.stop()

    def start(self, is_unwanted: Callable[[], bool]) -> None:
        """It goes on until it ends, is stopped, or `is_unwanted()`."""
        if not self.is_running:
            TrainingRun.stop_any()
            TrainingRun._active, self.is_running, self.failure, self._out_of_grace = (
                self,
                True,
                None,
                None,
            )
            in_background(partial(self._take_turn, self.rounds(), is_unwanted), "training run")

    def stop(self) -> None:
        self._out_of_grace = self._out_of_grace or after(GRACE_SECONDS)

    def _take_turn(self, rounds: Iterator[None], is_unwanted: Callable[[], bool]) -> None:
        # Where Stop cannot be heard during a turn, one that never ends must be broken off.
        enough, is_stuck = after(TURN_SECONDS), after(STUCK_TURNS * TURN_SECONDS)

        def must_break_in() -> bool:
            if is_unwanted():
                self.stop()
            return is_stuck() or bool(self._out_of_grace and self._out_of_grace())

        try:
            if run_guarded(lambda: any(enough() for _ in rounds), must_break_in):
                return in_background(partial(self._take_turn, rounds, is_unwanted), "training run")
        except Stopped:
            if is_stuck():
                self.failure = TimeoutError("training stood still. Is there an endless loop?")
        except BaseException as error:
            self.failure = error
        self.is_running = False
        self._on_change()

    def rounds(self) -> Iterator[None]:
        if not self.samples:
            self._measure([], None)
        losses, gap = list[float](), self.trainer.settings.games / READINGS
        began = measured_at = time.monotonic()
        first, self.seconds_left = self.trainer.games, None
        for progress in self.trainer.run():
            if (taken := time.monotonic() - began) > GRACE_SECONDS:
                games_left = self.trainer.settings.games - progress.games
                self.seconds_left = games_left * taken / (progress.games - first)
            losses += [] if progress.loss is None else [progress.loss]
            is_due = progress.games >= self.samples[-1].games + gap or self.is_finished
            if is_due or self._out_of_grace or time.monotonic() > measured_at + QUIET_SECONDS:
                self._measure(losses, progress.epsilon)
                losses, measured_at = [], time.monotonic()
            if self._out_of_grace:
                return
            yield

    def _measure(self, losses: list[float], epsilon: float | None) -> None:
        self.agent = agent = self.trainer.agent()
        loss = sum(losses) / len(losses) if losses else None
        reading = judge_of(agent.rules).evaluate(agent)
        self.samples.append(Sample(self.trainer.games, loss, epsilon, reading))
        self._on_change()
