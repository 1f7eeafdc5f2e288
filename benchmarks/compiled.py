"""The compiled MCTS beside OpenSpiel's C++ bot, and the compiled solver on published results."""

from __future__ import annotations

import resource
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyspiel

from benchmarks.measuring import Result, best_seconds, ratio
from tictactoe import Board, Rules, make_agent, match, solve
from tictactoe.agents.base import Player

SEVEN = Rules.in_a_row(7, 7, 5)
# Rules, OpenSpiel's name for them, iterations, and the target.
GAMES = {
    "3×3": (Rules.in_a_row(), "tic_tac_toe", 100_000, 3),
    "Connect Four": (Rules.connect_four(), "connect_four", 50_000, 5),
    "7×7 five in a row": (SEVEN, "mnk(m=7,n=7,k=5)", 3000, 50),
}
PUBLISHED = {
    **dict.fromkeys([(4, 3, 3), (4, 4, 3), (6, 5, 4)], 1),
    **dict.fromkeys([(3, 3, 3), (4, 4, 4), (5, 4, 4), (6, 4, 4), (5, 5, 4), (5, 5, 5)], 0),
}


def _bot(game: Any, iterations: int) -> Any:
    # Its scores span 2 where ours span 1, so twice our c explores alike.
    rollouts = pyspiel.RandomRolloutEvaluator(1, 0)
    return pyspiel.MCTSBot(game, rollouts, 2 * 2**0.5, iterations, 1000, False, 0, False)


def _as_agent(game: Any, bot: Any) -> Player:
    def agent(board: Board) -> int:
        state = game.new_initial_state()
        cells = [[at for at, cell in enumerate(board) if cell == mark] for mark in "XO"]
        for ply in range(sum(map(len, cells))):
            state.apply_action(cells[ply % 2][ply // 2])
        return int(bot.step(state)) + 1

    return agent


def run() -> Iterator[Result]:
    began = time.perf_counter()
    right = sum(solve(Board(Rules.in_a_row(*size))) == value for size, value in PUBLISHED.items())
    seconds = time.perf_counter() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    is_met = right == len(PUBLISHED) and seconds < 30 and peak < 1000
    measured = f"{right} of {len(PUBLISHED)} in {seconds:.1f} s, peak {peak:,.0f} MB"
    yield Result("Published results, by `solve`", measured, "all, in 30 s and 1 GB", is_met)

    for name, (rules, their_name, iterations, least) in GAMES.items():
        game, agent = pyspiel.load_game(their_name), make_agent(f"mcts-fast:{iterations}", 0)
        bot, board = _bot(game, iterations), Board(rules)
        ours, theirs = best_seconds(
            partial(agent, board), partial(bot.step, game.new_initial_state())
        )
        what = f"{iterations:,} iterations on {name}, against OpenSpiel's C++ `MCTSBot`"
        yield ratio(what, ours, theirs, least)

    start = Board(Rules.connect_four())
    even = match("mcts-fast:200", make_agent("mcts:200", reuse=False), 400, start, 0, openings=2)
    what = "Score against the readable MCTS, 200 iterations each, 400 games of Connect Four"
    yield Result(what, f"{even.score:.1%}", "45% to 55%", abs(even.score - 0.5) <= 0.05)

    # OpenSpiel's bot has no clock, so ours gets the time that its budget takes in mid game.
    game, middle = pyspiel.load_game("mnk(m=7,n=7,k=5)"), Board(SEVEN)
    for square in (25, 24, 18, 32, 17, 33, 9, 41, 1, 49, 7, 43):
        middle = middle.play(square)
    rival = _as_agent(game, _bot(game, 300))
    (budget,) = best_seconds(partial(rival, middle))
    timed = match(f"mcts-fast:{budget:f}s", rival, 20, Board(SEVEN), 0, openings=2)
    what = f"Score against that bot on 7×7 at {budget * 1000:.0f} ms a move, 20 games"
    yield Result(
        what, f"{timed.score:.0%}", "at least 75%", timed.score >= 0.75 > timed.forfeit_count
    )
