"""The listed MCTS: its speed beside OpenSpiel's, its growth, and its blunders."""

from __future__ import annotations

import tracemalloc
from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

from benchmarks.measuring import Result, best_seconds, ratio
from course.experiments.mcts import unlike_positions
from tictactoe import Board, Rules, make_agent, solve
from tictactoe.sampling import Node, grow

# Time per iteration may rise this much over a tenfold budget, since the tree gets deeper.
DEEPER = 1.5


def _search(board: Board, iterations: int) -> None:
    grow(Node(board), iterations, rng=Random(0))


def _peak_bytes(board: Board, iterations: int) -> int:
    tracemalloc.start()
    _search(board, iterations)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def run() -> Iterator[Result]:
    game, rng = pyspiel.load_game("tic_tac_toe"), np.random.RandomState(0)
    # Its scores span 2 where ours span 1, so twice our c explores alike.
    bot = mcts.MCTSBot(game, 2 * 2**0.5, 10_000, mcts.RandomRolloutEvaluator(1, rng), False, rng)
    ours, theirs = best_seconds(
        partial(_search, Board(), 10_000), lambda: bot.mcts_search(game.new_initial_state())
    )
    yield ratio("10,000 iterations on 3×3, against OpenSpiel's Python `MCTSBot`", ours, theirs, 4)

    for name, board in (("3×3", Board()), ("Connect Four", Board(Rules.connect_four()))):
        works = (partial(_search, board, n) for n in (10_000, 100_000))
        short, long = best_seconds(*works, rounds=3)
        measured = f"{long / short:.1f}× ({short:.2f} s, {long:.2f} s)"
        what = f"from 10,000 to 100,000 iterations on {name}"
        yield Result(
            f"Time {what}", measured, f"at most {10 * DEEPER:g}×", long / short <= 10 * DEEPER
        )
        small, large = (_peak_bytes(board, n) for n in (10_000, 100_000))
        measured = f"{large / small:.1f}× ({small / 1e6:.1f} MB, {large / 1e6:.1f} MB)"
        yield Result(f"Memory {what}", measured, "at most 10×", round(large / small, 1) <= 10)

    agent, boards = make_agent("mcts", seed=0, reuse=False), unlike_positions()
    blunders = sum(-solve(board.play(agent(board))) < solve(board) for board in boards)
    yield Result(
        "Blunders of `mcts` up to symmetry", f"{blunders} of {len(boards)}", "0", not blunders
    )
