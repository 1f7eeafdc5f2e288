"""The default learners over many seeds, timed beside OpenSpiel's tabular learner."""

from __future__ import annotations

import resource
import statistics
import time
from collections.abc import Callable, Iterator

from open_spiel.python import rl_environment
from open_spiel.python.algorithms.tabular_qlearner import QLearner

from benchmarks.measuring import Result, best_seconds, ratio
from tictactoe import Board
from tictactoe.judging.judge import judge_of
from tictactoe.learning import QLearning
from tictactoe.learning.trainer import Trainer
from tictactoe.neural import DQN

# The settings were chosen on seeds below this.
FIRST_SEED = 1000


def _openspiel_self_play() -> None:
    world = rl_environment.Environment("tic_tac_toe")
    players = [QLearner(player, 9) for player in (0, 1)]
    for _ in range(50_000):
        step = world.reset()
        while not step.last():
            step = world.step([players[step.observations["current_player"]].step(step).action])
        for player in players:
            player.step(step)


def _many_seeds(
    name: str, make: Callable[[int], Trainer], seeds: int, peer_seconds: float, times_faster: int
) -> Iterator[Result]:
    times, perfect = [], 0
    for seed in range(FIRST_SEED, FIRST_SEED + seeds):
        start = time.perf_counter()
        trainer = make(seed).train()
        times.append(time.perf_counter() - start)
        perfect += not judge_of(Board().rules).evaluate(trainer.agent()).blunders
    what = (
        f"{name}: seeds that are perfect after {trainer.games:,} games, {trainer.updates:,} updates"
    )
    yield Result(what, f"{perfect} of {seeds}", "all", perfect == seeds)
    what = f"{name}: median time, against OpenSpiel's `QLearner` for 50,000 games"
    yield ratio(what, statistics.median(times), peer_seconds, times_faster)


def run() -> Iterator[Result]:
    (peer,) = best_seconds(_openspiel_self_play, rounds=1)
    yield from _many_seeds("Q-learning", lambda seed: QLearning(seed=seed), 100, peer, 40)
    yield from _many_seeds("DQN", lambda seed: DQN(seed=seed), 20, peer, 4)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    yield Result("Peak memory of the whole process", f"{peak:,.0f} MB", "under 1 GB", peak < 1000)
