"""AlphaZero's training on 3×3, and the shipped Connect Four network beside an untrained one."""

from __future__ import annotations

import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.learning import FIRST_SEED
from benchmarks.measuring import Result
from tictactoe import Board, Rules, audit, make_agent, match
from tictactoe.learning import AlphaZeroSettings
from tictactoe.neural import AlphaZero


def _trained(seed: int) -> tuple[float, bool, int]:
    began = time.perf_counter()
    trainer = AlphaZero(seed=seed).train()
    seconds, card = time.perf_counter() - began, audit(trainer.agent())
    return seconds, not card.beatable, len(card.blunders)


def run() -> Iterator[Result]:
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        times, safe, blunders = zip(
            *pool.map(_trained, range(FIRST_SEED, FIRST_SEED + 5)), strict=True
        )
    measured = f"{sum(safe)} of 5, with {min(blunders)} to {max(blunders)} blunder positions"
    yield Result("Seeds that are unbeatable on 3×3 with 40 simulations", measured, "all", all(safe))
    yield Result(
        "The slowest of those runs", f"{max(times):.0f} s", "at most 60 s", max(times) <= 60
    )

    rules = Rules.connect_four()
    untrained = AlphaZero(AlphaZeroSettings.preset("connect4"), rules, seed=0).agent()
    for name, agent, least in (
        ("Shipped", make_agent("alphazero"), 0.75),
        ("Untrained", untrained, 0),
    ):
        result = match(agent, "mcts:40", 200, Board(rules), seed=0, openings=4)
        what = f"{name} network against `mcts:40` on Connect Four, {result.distinct} distinct games"
        yield Result(
            what, f"{result.score:.1%}", "at least 75%" * bool(least), result.score >= least
        )
